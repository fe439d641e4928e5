# From the top of the checkout:
#   docker build --file deploy/Dockerfile --tag spar:cpu .
#   docker build --file deploy/Dockerfile --tag spar:cuda --build-arg SPAR_ENV=cuda .

FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM debian:12-slim AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY --from=micromamba /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
ARG SPAR_ENV=cpu
# The packages go under this folder's spar/.
ARG XDG_CACHE_HOME=/opt
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
WORKDIR /src

# The packages first, so that a change to the source does not fetch them again.
COPY environment.yml environment-cuda.yml ./
COPY cmake/environment.sh cmake/
RUN . cmake/environment.sh && enter_environment

# The binary finds the packages' libraries by their full path, so they keep it.
# All are taken, as MKL and CUDA open some by name while they run.
# Debian 12's cp fails at --parents with a path that begins with a slash.
RUN . cmake/environment.sh && enter_environment && mkdir /libraries && shopt -s nullglob && \
    cd / && cp --archive --parents "${CONDA_PREFIX#/}"/{lib,targets/*/lib}/*.so* /libraries

COPY . .
RUN ./run --version && . cmake/environment.sh && enter_environment && \
    cmake --install build/release --prefix /installed && cp LICENSE /installed/share/spar/

FROM debian:12-slim
COPY --from=build /libraries/ /
COPY --from=build /installed/ /usr/local/
RUN useradd --uid 10001 --user-group --create-home spar && install -d -o spar -g spar /data
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
# GKE mounts the driver here, and does not tell the loader.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001:10001
WORKDIR /data
ENTRYPOINT ["/usr/local/bin/spar"]
