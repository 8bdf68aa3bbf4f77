import json
import logging
import sys

from paraph_workers.logs import JsonFormatter


def test_an_exception_is_logged_without_the_values_that_it_quotes():
    try:
        float("[12, 31, 40]")
    except ValueError:
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": sys.exc_info(), "job": "j"})
    line = JsonFormatter().format(record)
    assert "12, 31" not in line
    entry = json.loads(line)
    assert (entry["error"], entry["job"], __file__ in entry["traceback"][0]) == ("ValueError", "j", True)
