"""Certificates and tokens for tests, made with the openssl program."""
import subprocess
from pathlib import Path

from harness import PATIENCE

TOKEN, OTHER_TOKEN = "right-0123456789abcdef", "wrong-0123456789abcdef"
EC = ("-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256")
RSA = ("-algorithm", "RSA", "-pkeyopt", "rsa_keygen_bits:2048")


class Certificates:
    """NAME.pem for two CAs of one name, `ca` and `impostor`, and for what they issue. `key` fits all but `impostor`."""

    def __init__(self, folder, algorithm=EC):
        self.folder = Path(folder)
        self.key, self.other_key = self.folder / "ca.key", self.folder / "impostor.key"
        for name in ("ca", "impostor"):
            self.openssl("genpkey", *algorithm, "-out", f"{name}.key")
            self.openssl("req", "-x509", "-key", f"{name}.key", "-subj", "/CN=Test CA", "-out", f"{name}.pem")
        self.openssl("req", "-new", "-key", self.key, "-subj", "/CN=Test holder", "-out", "request")
        self.ca, self.impostor = self.folder / "ca.pem", self.folder / "impostor.pem"
        self.server, self.client = self.issue("server", "DNS:localhost,IP:127.0.0.1"), self.issue("client", "DNS:game")
        self.misnamed = self.issue("misnamed", "DNS:other.invalid")
        self.token, self.other_token = self.secret("token", TOKEN + "\n"), self.secret("other", OTHER_TOKEN)

    def openssl(self, *arguments):
        subprocess.run(["openssl", *map(str, arguments)], cwd=self.folder, capture_output=True, timeout=PATIENCE,
                       check=True)

    def issue(self, name, hosts, by="ca", days=30):
        self.secret("extensions", f"subjectAltName={hosts}\nbasicConstraints=CA:FALSE\n")
        self.openssl("x509", "-req", "-in", "request", "-CA", f"{by}.pem", "-CAkey", f"{by}.key", "-days", days,
                     "-extfile", "extensions", "-out", f"{name}.pem")
        return self.folder / f"{name}.pem"

    def secret(self, name, text):
        path = self.folder / name
        path.touch(0o600)
        path.write_text(text)
        return path

    def serving(self, certificate=None):
        """The flags of a server that shows this certificate."""
        return "--tls-cert", certificate or self.server, "--tls-key", self.key
