# This image has not yet been built or run. docs/install.md shows how it is meant to be used.
FROM maven:3-eclipse-temurin-25-noble AS build
COPY . /src
RUN /src/sluice install --prefix /opt/sluice

FROM ubuntu:noble
RUN apt-get update && apt-get install -y --no-install-recommends openssh-client && rm -rf /var/lib/apt/lists
RUN useradd --create-home --uid 10001 sluice
# The same path as in the build stage, because the start-up cache is tied to it.
COPY --from=build /opt/sluice /opt/sluice
USER sluice
RUN mkdir -p /home/sluice/.config/sluice /home/sluice/.local/state/sluice /home/sluice/.local/share/sluice
ENTRYPOINT ["/opt/sluice/bin/sluice"]
