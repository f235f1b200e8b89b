FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -ldflags "-s -w -X main.version=${VERSION}" -o /snosim ./cmd/snosim && mkdir -m 1777 /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /snosim /snosim
COPY --from=build --chown=65532 /empty /tmp
USER 65532
WORKDIR /tmp
ENTRYPOINT ["/snosim"]
