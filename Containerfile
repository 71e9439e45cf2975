# An image whose `ruby` is Tancho: docker build -f Containerfile -t tancho .
FROM docker.io/library/rust:1-bookworm AS rust

# This stage's Ruby lends its standard library.
FROM docker.io/library/ruby:4.0-bookworm AS build
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:$PATH
COPY --from=rust /usr/local/rustup /usr/local/rustup
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY . /source
RUN /source/scripts/install /opt/tancho

# Gems with native code are built from source, so the image has a compiler.
FROM docker.io/library/debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends build-essential ca-certificates libssl3 pkg-config tzdata \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/tancho /opt/tancho
ENV PATH=/opt/tancho/bin:$PATH LANG=C.UTF-8
CMD ["irb"]
