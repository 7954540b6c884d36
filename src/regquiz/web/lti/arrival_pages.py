"""The pages that a platform calls, or sends a browser to. Each checks for itself who is asking."""

from urllib.parse import urlencode

from flask import Blueprint, jsonify, make_response, redirect, request, url_for
from werkzeug import Response

from regquiz.render.html import render
from regquiz.web.classroom.access import course, for_anyone, sign_in
from regquiz.web.classroom.limits import MOST_SIGN_INS, spend
from regquiz.web.guards import cross_site
from regquiz.web.lti import registration
from regquiz.web.lti.launch import LOGIN_SECONDS, begin_login
from regquiz.web.lti.network import LmsError, Refusal
from regquiz.web.lti.tool import tool
from regquiz.web.pages import page

pages = Blueprint("lti", __name__, url_prefix="/lti")
# These pages show in the platform's frame. They hold no form and nothing private.
_FRAMED = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'"
_LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint")


@pages.route("/login", methods=["GET", "POST"])
@for_anyone
@cross_site
def login() -> Response:
    connection = tool().connection
    asked = {name: request.values[name] for name in _LOGIN_FIELDS if request.values.get(name)}
    begun = begin_login(connection.records.known(), asked, connection.urls.launch)
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame"):
        # Browsers withhold a framed site's cookies, and an exam should not be sat inside another site's page.
        return _notice(
            "The class site opens in a tab of its own. To open it a second time, reload this page first.",
            onward=f"?{urlencode(asked)}",
        )
    response = redirect(begun.url, 303)
    response.set_cookie(
        _cookie(begun.state),
        begun.secret,
        max_age=LOGIN_SECONDS,
        path=url_for(".launch"),
        secure=True,
        httponly=True,
        samesite="None",  # the token comes back in a post from the platform's page
    )
    return response


@pages.post("/launch")
@for_anyone
@cross_site
def launch() -> Response:
    if "id_token" not in request.form:
        raise Refusal("The LMS did not say who you are. Sign in there again, and open the link once more.")
    connection, cookie = tool().connection, _cookie(request.form.get("state", ""))
    secret = request.cookies.get(cookie, "")
    arrival = tool().verifier.verify(connection.records.known(), request.form["id_token"], secret)
    spend("launches", arrival.member.account.code, MOST_SIGN_INS)
    response = sign_in(connection.admit(arrival), vouched=True)
    response.delete_cookie(cookie, path=url_for(".launch"), secure=True, samesite="None")
    return response


@pages.get("/keys")
@for_anyone
@cross_site
def keys() -> Response:
    return jsonify(keys=[tool().connection.records.key.export_public(as_dict=True) | {"alg": "RS256", "use": "sig"}])


@pages.get("/register")
@for_anyone
@cross_site
def register() -> Response:
    if "openid_configuration" not in request.args:
        raise Refusal("This URL is not for opening. The LMS's administrator pastes it in where tools are added.")
    connection = tool().connection
    registration.register(
        connection.records,
        connection.urls,
        course().title,
        invitation=request.args.get("invitation", ""),
        configuration_url=request.args["openid_configuration"],
        access_token=request.args.get("registration_token", ""),
    )
    return _notice("The tool is registered. Activate it, and then add it to the course.", registered=True)


@pages.get("/registered.js")
@for_anyone
def registered_script() -> Response:
    return Response(render("lti/registered.js"), mimetype="text/javascript")


@pages.errorhandler(Refusal)
def refuse(error: Refusal) -> Response:
    response = _notice(str(error))
    response.status_code = 502 if isinstance(error, LmsError) else 403
    return response


def _notice(message: str, *, onward: str = "", registered: bool = False) -> Response:
    text = page("lti/notice.html", title=course().title, message=message, onward=onward, registered=registered)
    return make_response(text, {"Content-Security-Policy": _FRAMED})


def _cookie(state: str) -> str:
    """One for each launch, so that two tabs can arrive at once."""
    return f"lti-{state}"
