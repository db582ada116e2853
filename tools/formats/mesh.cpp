#include "mesh.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>

#include "file_error.hpp"
#include "input_file.hpp"
#include "lines.hpp"
#include "screen.hpp"

namespace formats {
namespace {

namespace fs = std::filesystem;

Screened screen(const fs::path& path, std::string_view extension) {
  const std::string bytes = read_file(path);
  if (bytes.empty()) throw FileError{path, "the file is empty"};
  if (extension == ".obj") return screen_obj(path, bytes);
  if (extension == ".ply") return screen_ply(path, bytes);
  if (extension == ".stl") return screen_stl(path, bytes);
  throw FileError{path, "a mesh's name must end in .obj, .ply or .stl"};
}

/// Gives what `importer` then holds: one mesh, with the faces of the file.
const aiMesh& load(Assimp::Importer& importer, const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  const Screened screened = screen(path, extension);
  if (screened.faces == 0) throw FileError{path, "the file has no triangles"};
  if (screened.bytes.size() > std::numeric_limits<std::uint32_t>::max())
    throw FileError{path, "the mesh takes more than the 4 GiB that Assimp can read"};

  const aiScene* const scene = importer.ReadFileFromMemory(
      screened.bytes.data(), screened.bytes.size(), 0, extension.substr(1).c_str());
  if (scene == nullptr) throw FileError{path, importer.GetErrorString()};
  if (scene->mNumMeshes != 1 || scene->mMeshes[0]->mNumFaces != screened.faces)
    throw FileError{path, "Assimp did not read its " + std::to_string(screened.faces) + " faces"};
  return *scene->mMeshes[0];
}

std::span<const aiFace> faces_of(const aiMesh& mesh) { return {mesh.mFaces, mesh.mNumFaces}; }

/// Gives the number of triangles that the faces should make.
std::size_t check_faces(const fs::path& path, const aiMesh& mesh) {
  std::size_t triangles = 0;
  for (const aiFace& face : faces_of(mesh)) {
    for (const unsigned index : std::span{face.mIndices, face.mNumIndices}) {
      const aiVector3D& corner = mesh.mVertices[index];
      if (!std::isfinite(corner.x) || !std::isfinite(corner.y) || !std::isfinite(corner.z))
        throw FileError{path, "face " + std::to_string(&face - mesh.mFaces) +
                                  " has a coordinate that is not finite"};
    }
    triangles += face.mNumIndices - 2;
  }
  return triangles;
}

}  // namespace

Mesh read_mesh(const fs::path& path) {
  Assimp::Importer importer;
  const std::size_t triangles = check_faces(path, load(importer, path));
  const aiScene* const scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (scene == nullptr) throw FileError{path, importer.GetErrorString()};
  const aiMesh& source = *scene->mMeshes[0];
  if (source.mNumFaces != triangles)
    throw FileError{path, "a face crosses or folds over itself; export the mesh as triangles"};

  Mesh mesh;
  mesh.vertices.reserve(source.mNumVertices);
  for (const aiVector3D& vertex : std::span{source.mVertices, source.mNumVertices})
    mesh.vertices.push_back({vertex.x, vertex.y, vertex.z});
  mesh.triangles.reserve(triangles);
  for (const aiFace& face : faces_of(source))
    mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
  return mesh;
}

}  // namespace formats
