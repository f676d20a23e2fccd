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

FROM $BASE
COPY --from=setup /staged/environment /opt/fqbench/.env
COPY just justfile environment.yml LICENSE docker/enter /opt/fqbench/
COPY recipes /opt/fqbench/recipes
COPY scripts /opt/fqbench/scripts
COPY datasets /opt/fqbench/datasets
COPY adapters /opt/fqbench/adapters
COPY impls /opt/fqbench/impls
COPY reports /opt/fqbench/reports
COPY harness /opt/fqbench/harness
RUN cd /opt/fqbench \
  && .env/bin/python -m compileall -q harness impls reports \
  && chmod -R a+rX recipes scripts datasets adapters impls reports harness just justfile enter \
    environment.yml \
  && install -d -m 1777 /cache /data
ARG NAME=fqbench
ENV FQBENCH_IMAGE=$NAME
WORKDIR /data
ENTRYPOINT ["/opt/fqbench/enter"]
CMD ["bench", "all"]
