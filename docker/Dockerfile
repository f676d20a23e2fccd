# The pinned environment and this checkout. Kernels are compiled when a container runs, for its CPU.
ARG BASE=debian:12-slim

# Mirror and certificate settings reach only this stage, which is not part of the image.
FROM $BASE AS setup
ARG PIP_INDEX_URL
ARG CONDA_CHANNEL_ALIAS
COPY environment.yml scripts/create_environment.py docker/set-up /setup/
# docker/run may stage a `staged` folder in the context; the pattern lets it be absent.
COPY environment.yml staged* /staged/
RUN /setup/set-up

# Gathered apart, since with some storage drivers every step on top of the environment is slow.
FROM $BASE AS source
COPY just justfile environment.yml LICENSE docker/enter /tree/opt/fqbench/
COPY recipes /tree/opt/fqbench/recipes
COPY scripts /tree/opt/fqbench/scripts
COPY datasets /tree/opt/fqbench/datasets
COPY adapters /tree/opt/fqbench/adapters
COPY impls /tree/opt/fqbench/impls
COPY reports /tree/opt/fqbench/reports
COPY harness /tree/opt/fqbench/harness
ARG NAME=fqbench
RUN echo "$NAME" >/tree/opt/fqbench/image && chmod -R a+rX /tree/opt \
  && install -d -m 1777 /tree/cache /tree/data

FROM $BASE
COPY --from=setup /staged/environment /opt/fqbench/.env
ENTRYPOINT ["/opt/fqbench/enter"]
CMD ["bench", "all"]
COPY --from=source /tree /
WORKDIR /data
