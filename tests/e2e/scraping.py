"""Asks a server's HTTP port as probes do, and reads Prometheus's text format strictly."""
import contextlib
import http.client
import re
from urllib.parse import urlsplit

from harness import PATIENCE

LABEL = r'[a-z_]+="[^"\\\n]*"'
SAMPLE = re.compile(rf"([a-z_]+)(?:\{{({LABEL}(?:,{LABEL})*)\}})? (\d+(?:\.\d+)?(?:e[-+]\d+)?)")


def link_to(url):
    return http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)


def probe(url, path, headers=None, method="GET", body=None):
    """The status and the text."""
    with contextlib.closing(link_to(url)) as link:
        link.request(method, path, body, headers or {})
        response = link.getresponse()
        return response.status, response.read().decode()


def check_histograms(samples):
    running = {}
    for key, value in samples.items():
        if bucket := re.fullmatch(r'(\w+)_bucket\{(.*?),?le="(.*)"\}', key):
            name, labels, bound = bucket.groups()
            last_bound, last_value = running.get((name, labels), (0, 0))
            assert float(bound) > last_bound and value >= last_value, key
            running[name, labels] = float(bound), value
    for (name, labels), last in running.items():
        braced = f"{{{labels}}}" if labels else ""
        assert last == (float("inf"), samples[f"{name}_count{braced}"]) and f"{name}_sum{braced}" in samples, name


def parse_metrics(text):
    """{'name{labels}': value}. Each family must come once, with its help and type before its samples."""
    assert text.endswith("\n")
    samples, families, names = {}, set(), ()
    lines = iter(text[:-1].split("\n"))
    for line in lines:
        if described := re.fullmatch(r"# HELP ([a-z_]+) [^\\]+", line):
            name = described[1]
            kind = re.fullmatch(rf"# TYPE {name} (counter|gauge|histogram)", next(lines))[1]
            assert name not in families and (kind == "counter") == name.endswith("_total"), name
            families.add(name)
            names = [name + end for end in ("_bucket", "_sum", "_count")] if kind == "histogram" else [name]
            continue
        sample, key = SAMPLE.fullmatch(line), line.rpartition(" ")[0]
        assert sample and sample[1] in names and key not in samples, line
        samples[key] = float(sample[3])
    check_histograms(samples)
    return samples


def scrape(url):
    status, text = probe(url, "/metrics")
    assert status == 200, text
    return parse_metrics(text)
