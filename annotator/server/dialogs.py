"""Turning off Streamlit's error dialogs, which are in English and cover the labelling screen."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

# Streamlit's page asks this address how to behave, and no option of Streamlit's changes the reply.
_ADDRESS = "/_stcore/host-config"
_BEHAVIOUR = {
    "allowedOrigins": [],
    "useExternalAuthToken": False,
    "metricsUrl": "",
    "blockErrorDialogs": True,
}


def without_error_dialogs(app: ASGIApp) -> ASGIApp:
    """Wrap `app`, so that a lost connection is told only by Sánh's own notices."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        asked = scope["type"] == "http" and scope["path"] == _ADDRESS
        reply = JSONResponse(_BEHAVIOUR, headers={"Cache-Control": "no-cache"}) if asked else app
        await reply(scope, receive, send)

    return serve
