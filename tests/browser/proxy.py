"""A proxy on loopback that ends TLS, with a self-signed certificate, and passes the bytes on."""

import asyncio
import socket
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager, suppress


@contextmanager
def tls_proxy(upstream_port, folder):
    """Yields its own address."""
    key, certificate = folder / "proxy.key", folder / "proxy.pem"
    request = [
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-subj",
        "/CN=127.0.0.1",
    ]
    subprocess.run(["openssl", *request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def pipe(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
                await writer.drain()

    async def forward(reader, writer):
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            app_reader, app_writer = await asyncio.open_connection("127.0.0.1", upstream_port)
            await asyncio.gather(pipe(reader, app_writer), pipe(app_reader, writer))

    async def serve():
        server = await asyncio.start_server(forward, sock=listener, ssl=context)
        await asyncio.to_thread(done.wait)
        server.close()

    listener, done = socket.create_server(("127.0.0.1", 0)), threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(serve()))  # Playwright has this thread's event loop
    thread.start()
    try:
        yield f"https://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        done.set()
        thread.join()
