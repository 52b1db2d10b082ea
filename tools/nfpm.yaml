# The .deb, made in the folder that `make install PREFIX=/usr` has filled.
name: clinker
arch: ${ARCHITECTURE}
version: ${VERSION}
section: libs
maintainer: The Clinker project
description: |
  OpenCL driver for any Vulkan device
  Clinker runs unmodified OpenCL programs on Vulkan, with a compiler of its own.
provides: [opencl-icd]
depends: [libc6 (>= 2.35), libvulkan1]
recommends: [ocl-icd-libopencl1 | libopencl1, mesa-vulkan-drivers | vulkan-icd]
contents:
  - {src: usr/lib/clinker, dst: /usr/lib/clinker, type: tree}
  - {src: ../lib/clinker/clinker, dst: /usr/bin/clinker, type: symlink}
  - {src: etc/OpenCL/vendors/clinker.icd, dst: /etc/OpenCL/vendors/clinker.icd}
