import subprocess
import sys
from pathlib import Path

from tests.support.api import pen, untimed
from tests.support.servers import clean_environment

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
    "ignored_auth",
    "unsupported_method",
)
CONFIG = """
[parameters]
"path.writer_id" = "writer-1"
"path.sample_id" = "{sample}"
"path.checkpoint_id" = "{checkpoint}"
"path.job_id" = "{job}"
"path.verification_id" = "{verification}"
"path.review_id" = "{review}"
"query.model" = "classic"
"query.n" = 2
"query.wait" = 0
"""


def schemathesis(api, folder, *options):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{api.server.url}/openapi.json"]
    command += [f"--header=Authorization: Bearer {api.key}", f"--checks={','.join(CHECKS)}", "--seed=1", *options]
    run = subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_generated_requests_meet_no_5xx_and_no_departure_from_the_schema(api, tmp_path):
    schemathesis(api, tmp_path, "--max-examples=10", "--phases=coverage,fuzzing")


def test_replies_about_a_real_writer_keep_to_the_schema(api, tmp_path):
    enrolment = api.train([pen(0), pen(1)], "writer-1")
    ids = {"sample": enrolment["samples"][0]["id"], "job": enrolment["jobs"][0]["id"]}
    ids |= {
        "checkpoint": api.synthesize("writer-1")["checkpoint"],
        "verification": api.verify(pen(2), "writer-1")["id"],
        "review": api.with_scopes("enroll").enroll([untimed(3)], "writer-1")["samples"][0]["id"],
    }
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(**ids))
    schemathesis(
        api, tmp_path, "--max-examples=8", "--phases=examples,fuzzing", "--mode=positive", "--exclude-method=DELETE"
    )
