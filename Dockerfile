FROM golang:1.26-alpine AS build
# A Go module proxy, where the default one is out of reach.
ARG GOPROXY
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/voucherd .

# Alpine, for the wget that the health check uses. Nothing is installed, so the build needs no package mirror.
FROM alpine:3.22
RUN adduser -D -H -u 10001 voucherd \
    && install -d -o voucherd -g voucherd /data
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/voucherd /usr/local/bin/voucherd
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV VOUCHERD_HTTP_ADDR=0.0.0.0:8081 VOUCHERD_DATA_DIR=/data
EXPOSE 8081
# Docker passes the host's http_proxy on to containers; -Y off ignores it.
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s \
    CMD ["wget", "-Y", "off", "-q", "-O", "/dev/null", "http://127.0.0.1:8081/readyz"]
ENTRYPOINT ["voucherd"]
CMD ["serve"]
