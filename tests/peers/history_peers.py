"""Checks that a history opens, with the right coordinates, times and values, in xarray, uxarray and VTK.

Needs `pip install xarray netCDF4 uxarray vtk`.  Usage: history_peers.py PATH/TO/isobar
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy
import uxarray
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIONetCDF import vtkNetCDFCFReader, vtkNetCDFUGRIDReader

Report = dict[str, Any]
SECONDS: NDArray[numpy.int64] = 6 * 3600 * numpy.arange(5)


def check_xarray(path: Path, run: Report) -> xarray.Dataset:
    data = xarray.load_dataset(path)
    assert_array_equal(data.time, numpy.datetime64("2000-01-01") + SECONDS.astype("timedelta64[s]"))
    assert data.temperature.shape == (len(SECONDS), run["levels"], run["cells"])
    assert (numpy.diff(data.level) > 0).all() and data.level.units == "m"
    last = data.surface_pressure.isel(time=-1)
    low = last.isel(n_face=int(numpy.argmin(last.values)))
    assert_allclose(low, run["min_surface_pressure_hpa"], rtol=1e-6)
    assert_allclose([low.face_lat, low.face_lon], [run["low_latitude"], run["low_longitude"]], atol=1e-9)
    # The case starts with jets near 45 degrees and 10 km.
    wind = data.zonal_wind.isel(time=0)
    jet = wind.isel(wind.argmax(...))
    assert 40 < abs(jet.face_lat) < 50 and 8000 < jet.level < 12000
    return data


def check_uxarray(path: Path, data: xarray.Dataset) -> None:
    opened = uxarray.open_dataset(path, path)
    grid = opened.uxgrid
    assert grid.n_face == data.sizes["n_face"]
    assert grid.n_node - grid.n_edge + grid.n_face == 2
    assert_allclose(grid.face_areas.sum(), 4 * numpy.pi, rtol=1e-6)
    assert_allclose(grid.face_lat, data.face_lat, atol=1e-9)
    assert_array_equal(opened.time, data.time)
    assert_array_equal(opened.temperature, data.temperature)


def last_time_in(reader: Any, data: xarray.Dataset) -> Any:
    """The grid at the last time, once the times and a field have been checked."""
    reader.UpdateInformation()
    assert_array_equal(reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()), SECONDS)
    assert reader.UpdateTimeStep(float(SECONDS[-1]))
    grid = reader.GetOutput()
    assert grid.GetNumberOfCells() == data.sizes["n_face"]
    assert_array_equal(vtk_to_numpy(grid.GetCellData().GetArray("surface_pressure")), data.surface_pressure[-1])
    return grid


def check_vtk_ugrid(path: Path, data: xarray.Dataset) -> None:
    reader = vtkNetCDFUGRIDReader()
    reader.SetFileName(str(path))
    grid = last_time_in(reader, data)
    points = vtk_to_numpy(grid.GetPoints().GetData())
    assert_array_equal(points[:, :2], numpy.column_stack([data.node_lon, data.node_lat]))
    for cell, nodes in enumerate(data.face_nodes.values):
        # This reader knows only triangles and quadrilaterals, and drops any further corners.
        ids = grid.GetCell(cell).GetPointIds()
        assert_array_equal([ids.GetId(i) for i in range(3)], nodes[:3])


def check_vtk_cf(path: Path, data: xarray.Dataset) -> None:
    reader = vtkNetCDFCFReader()
    reader.SetFileName(str(path))
    reader.UpdateMetaData()
    reader.SetDimensions("(n_face)")
    grid = last_time_in(reader, data)
    for cell in range(grid.GetNumberOfCells()):
        corners = numpy.unique(vtk_to_numpy(grid.GetCell(cell).GetPoints().GetData()), axis=0)
        assert len(corners) == numpy.isfinite(data.face_nodes.values[cell]).sum()
        latitude, longitude = numpy.radians([data.face_lat.values[cell], data.face_lon.values[cell]])
        centre = numpy.cos(latitude) * numpy.array([numpy.cos(longitude), numpy.sin(longitude), numpy.tan(latitude)])
        assert_allclose(corners.mean(axis=0) / numpy.linalg.norm(corners.mean(axis=0)), centre, atol=0.01)
    # It makes one layer of cells only, but its array holds each level in turn.
    reader.SetDimensions("(level, n_face)")
    assert reader.UpdateTimeStep(float(SECONDS[-1]))
    values = vtk_to_numpy(reader.GetOutput().GetCellData().GetArray("temperature"))
    assert_array_equal(values, data.temperature.values[-1].ravel())


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "history.nc"
        options = "--case baroclinic-wave --nxp 12 --levels 20 --days 1 --history-every 6 --json".split()
        run = json.loads(subprocess.check_output([sys.argv[1], "run", "olam", *options, "--history", str(path)]))
        data = check_xarray(path, run)
        print("xarray: right")
        for name, check in [("uxarray", check_uxarray), ("VTK, as CF", check_vtk_cf), ("VTK, as UGRID", check_vtk_ugrid)]:
            check(path, data)
            print(f"{name}: right")


if __name__ == "__main__":
    main()
