FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/voucherd .

# Alpine, for the wget that the health check uses.
FROM alpine:3.22
RUN apk add --no-cache ca-certificates tzdata \
    && adduser -D -H -u 10001 voucherd \
    && install -d -o voucherd -g voucherd /data
COPY --from=build /out/voucherd /usr/local/bin/voucherd
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV VOUCHERD_HTTP_ADDR=0.0.0.0:8081 VOUCHERD_DATA_DIR=/data
EXPOSE 8081
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s \
    CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8081/readyz"]
ENTRYPOINT ["voucherd"]
CMD ["serve"]
