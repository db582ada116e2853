bifold_public_headers(include)
bifold_library_folders(support runtime memory compiler dialect fusion launch scan)
bifold_dialect_includes(bifold dialect/complex.kernel dialect/debug.kernel dialect/image.kernel dialect/math.kernel)
bifold_dialect_includes(bifold/detail dialect/half.kernel)
