import subprocess

import pytest
from kombu import Connection
from kombu.exceptions import OperationalError

from paraph_workers.broker import broker_url
from tests.support.servers import free_port, settings_from
from tests.support.servers_backing import program
from tests.support.servers_deployed import Redis


def test_rediss_trusts_only_a_certificate_that_is_signed_and_names_the_host(tmp_path):
    certificate, key, port = tmp_path / "certificate", tmp_path / "key", free_port()
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([program("openssl"), *making.split(), "subjectAltName=IP:127.0.0.1", *files], check=True)
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", 0, "--tls-port", port]
    command += ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]

    def connect(host, query=""):
        url = broker_url(settings_from({"broker_url": f"rediss://{host}:{port}/0{query}"}))
        with Connection(url) as connection:
            return connection.ensure_connection(max_retries=0).default_channel.client.ping()

    with Redis(command, tmp_path / "log", cwd=tmp_path):
        assert connect("127.0.0.1", f"?ssl_ca_certs={certificate}")
        with pytest.raises(OperationalError, match=r"self.signed certificate"):
            connect("127.0.0.1")
        with pytest.raises(OperationalError, match="Hostname mismatch"):
            connect("localhost", f"?ssl_ca_certs={certificate}")
