"""The C client, against mocks that refuse it."""
import ctypes

import msgpack

from failover_cases import BUSY, ClientTest
from harness import PROGRAM

EDIT = {"op": "edit", "id": "mine", "changes": []}


class Refusals(ClientTest):
    def call(self, server, request):
        """The status's name, and the message."""
        library = ctypes.CDLL(str(PROGRAM.parent / "libwayfare-client.so"))
        library.wf_client_call.restype = ctypes.c_void_p
        client, error, body = ctypes.c_void_p(), ctypes.create_string_buffer(1024), msgpack.packb(request)
        url = ctypes.c_char_p(server.url.encode())
        opened = library.wf_client_open(ctypes.byref(url), ctypes.c_size_t(1), None, ctypes.byref(client), error)
        self.assertEqual(opened, 0, error.value)
        self.addCleanup(library.wf_client_close, client)
        sent = ctypes.c_void_p(library.wf_client_call(client, body, ctypes.c_size_t(len(body)), None))
        self.addCleanup(library.wf_request_close, sent)
        library.wf_status_name.restype = ctypes.c_char_p
        return library.wf_status_name(library.wf_request_get_status(sent, error)).decode(), error.value.decode()

    def test_busy_is_believed_at_the_first_try(self):
        self.assertEqual(self.call(self.constant(BUSY), EDIT), ("busy", "full"))

    def test_a_refusal_does_not_clear_an_edit_that_went_unanswered(self):
        for code in ("busy", "io_error", "deadline"):
            refusal = {"ok": False, "error": {"code": code, "message": "not now"}}
            for request, expected in ((EDIT, "in_doubt"), ({"op": "batch", "requests": [EDIT]}, "in_doubt"),
                                      ({"op": "info"}, code)):
                status, message = self.call(self.hang_up_then(refusal), request)
                self.assertEqual(status, expected)
                self.assertIn("not now", message)
