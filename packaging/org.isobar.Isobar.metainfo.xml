<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.isobar.Isobar</id>
  <name>Isobar</name>
  <summary>Profile and tune GPU kernels beside the weather that they compute</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <developer_name>The Isobar contributors</developer_name>
  <description>
    <p>
      Isobar runs a global atmosphere, FFTs and your own CUDA kernels, and shows their timeline beside the simulated
      fields, on one time cursor.
    </p>
    <ul>
      <li>Drag, sweep or tune a kernel's block size, and see why it takes its time</li>
      <li>Inspect and compare model output in NetCDF</li>
      <li>Open traces from PyTorch, JAX, Nsight Systems, nvprof and rocprofv3</li>
      <li>Teach from seven lessons, which need no GPU</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.isobar.Isobar.desktop</launchable>
  <provides>
    <binary>isobar</binary>
    <binary>isobar-ui</binary>
    <mediatype>application/x-isobar-capture</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
