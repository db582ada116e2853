bifold_public_headers(include)
bifold_library_folders(.)
