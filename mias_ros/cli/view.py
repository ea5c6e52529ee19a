"""Show a result's mannequin in a window, with Open3D."""

import argparse
import os
import signal
import sys
from pathlib import Path

from mias_ros.errors import MiasError

SKIN = (0.85, 0.78, 0.70)
NO_WINDOW = "No window can be opened. Run this on a desktop, or open report.html in a browser."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", type=Path, metavar="DIR", help="a result folder, or a mesh file")


def run(args: argparse.Namespace) -> int:
    from mias_ros.results.folder import MESH_FILE
    from mias_ros.results.meshes import read_mesh

    vertices, faces = read_mesh(args.result / MESH_FILE if args.result.is_dir() else args.result)
    # Open3D would draw off screen for ever.
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise MiasError(NO_WINDOW)
    try:
        from open3d import geometry, utility, visualization
    except ImportError as error:
        raise MiasError(
            f'Open3D does not load ({error}). Run `pip install ".[view]"` in the checkout; '
            "on Debian or Ubuntu it also needs the packages libgl1, libegl1, libgomp1 and libusb-1.0-0."
        ) from error

    mesh = geometry.TriangleMesh(
        utility.Vector3dVector(vertices.copy()), utility.Vector3iVector(faces.copy())
    )
    mesh.compute_vertex_normals()
    window = visualization.Visualizer()
    if not window.create_window(f"mias: {args.result}", width=800, height=1000):
        raise MiasError(NO_WINDOW)
    window.add_geometry(mesh.paint_uniform_color(SKIN))
    window.get_render_option().mesh_shade_option = visualization.MeshShadeOption.Color  # Open3D's smooth.
    # Python's handlers would not run until the window is closed.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    window.run()
    window.destroy_window()
    return 0
