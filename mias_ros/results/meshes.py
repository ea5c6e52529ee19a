"""Mesh files, in and out: metres, Y up, facing +Z, soles at 0."""

import re
from pathlib import Path

import numpy as np
import pygltflib as gltf

from mias_ros.arrays import Floats, Indices
from mias_ros.errors import MiasError
from mias_ros.geometry import vertex_normals
from mias_ros.units import INCH

FORMATS = ("glb", "obj", "ply", "stl")
MOST_BYTES = 200_000_000
MOST_FACES = 2_000_000
HEIGHTS_M = (0.4, 2.5)
"""A tailor's dummy may be only a trunk."""
STL_HEADER_BYTES, STL_FACE_BYTES = 84, 50
SKIN_RGBA = [0.76, 0.65, 0.53, 1.0]
_OTHER_UNITS = {"millimetres": 0.001, "centimetres": 0.01, "inches": INCH}


def mesh_bytes(vertices: Floats, faces: Indices, file_type: str) -> bytes:
    if file_type == "glb":
        return _glb(vertices, faces)
    import trimesh  # a third of a second, which writing a result should not cost

    exported = trimesh.Trimesh(vertices, faces, process=False).export(file_type=file_type)
    return exported.encode() if isinstance(exported, str) else bytes(exported)


def _glb(vertices: Floats, faces: Indices) -> bytes:
    positions = vertices.astype("<f4")
    # Without normals, a viewer must shade each triangle flat.
    arrays = (positions, vertex_normals(vertices, faces).astype("<f4"), faces.astype("<u4"))
    targets = (gltf.ARRAY_BUFFER, gltf.ARRAY_BUFFER, gltf.ELEMENT_ARRAY_BUFFER)
    offsets = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
    points = {"componentType": gltf.FLOAT, "type": gltf.VEC3, "count": len(vertices)}
    primitive = gltf.Primitive(attributes=gltf.Attributes(POSITION=0, NORMAL=1), indices=2, material=0)
    document = gltf.GLTF2(
        scene=0,
        scenes=[gltf.Scene(nodes=[0])],
        nodes=[gltf.Node(mesh=0, name="mannequin")],
        meshes=[gltf.Mesh(primitives=[primitive])],
        # glTF's default material is metal, which most viewers show nearly black.
        materials=[
            gltf.Material(
                pbrMetallicRoughness=gltf.PbrMetallicRoughness(baseColorFactor=SKIN_RGBA, metallicFactor=0)
            )
        ],
        accessors=[
            gltf.Accessor(
                bufferView=0, min=positions.min(axis=0).tolist(), max=positions.max(axis=0).tolist(), **points
            ),
            gltf.Accessor(bufferView=1, **points),
            gltf.Accessor(bufferView=2, componentType=gltf.UNSIGNED_INT, type=gltf.SCALAR, count=faces.size),
        ],
        bufferViews=[
            gltf.BufferView(buffer=0, byteOffset=offset, byteLength=array.nbytes, target=target)
            for array, offset, target in zip(arrays, offsets, targets, strict=False)
        ],
        buffers=[gltf.Buffer(byteLength=offsets[-1])],
    )
    document.set_binary_blob(b"".join(array.tobytes() for array in arrays))
    return b"".join(document.save_to_bytes())


def read_mesh(path: Path) -> tuple[Floats, Indices]:
    """Vertices and faces in the file's order, seams as they are."""
    if path.suffix[1:].lower() not in FORMATS:
        raise MiasError(f"{path} is not a mesh file that we read; save it as one of {', '.join(FORMATS)}")
    if path.stat().st_size > MOST_BYTES:
        raise MiasError(f"{path} is over {MOST_BYTES // 10**6} MB; simplify the mesh")
    too_fine = MiasError(f"{path} has over {MOST_FACES:,} faces; simplify the mesh")
    if _least_faces(path) > MOST_FACES:
        raise too_fine
    import trimesh

    try:
        mesh = trimesh.load_mesh(path, process=False, skip_materials=True)
    except Exception as error:  # trimesh raises whatever its parsers trip over
        raise MiasError(f"{path} cannot be read as a mesh ({error!r}); export it again") from error
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    if not len(faces) or faces.max() >= len(vertices) or not np.isfinite(vertices).all():
        raise MiasError(f"{path} holds no whole surface of triangles; export it again")
    if len(faces) > MOST_FACES:
        raise too_fine
    _check_axes_and_unit(path, np.ptp(vertices, axis=0))
    return vertices, faces


def _least_faces(path: Path) -> int:
    """Without parsing, which takes ten times a file's size in memory. GLB needs only a few times."""
    match path.suffix.lower():
        case ".obj":
            return path.read_bytes().count(b"\nf ")
        case ".stl":
            content = path.read_bytes()
            return content.count(b"endfacet") or (len(content) - STL_HEADER_BYTES) // STL_FACE_BYTES
    with path.open("rb") as file:
        stated = re.search(rb"^element face (\d+)", file.read(4096), re.MULTILINE)
    return int(stated[1]) if stated else 0


def _check_axes_and_unit(path: Path, extents: Floats) -> None:
    _, height, depth = extents
    if depth > height:
        raise MiasError(f"{path} seems to have Z up; export it with Y up, facing +Z")
    if not HEIGHTS_M[0] <= height <= HEIGHTS_M[1]:
        units = [unit for unit, metres in _OTHER_UNITS.items() if 1.2 < height * metres < HEIGHTS_M[1]]
        hint = f", so it seems to be in {units[0]}" if units else ""
        raise MiasError(f"{path} is {height:.4g} units tall{hint}; export it in metres")
