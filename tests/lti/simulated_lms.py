"""A learning platform on loopback, written from the LTI 1.3 specifications and as strict as Moodle."""

import secrets
import threading
import time
from datetime import datetime
from functools import cache

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, jsonify, render_template_string, request
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = f"{ROLE}#Learner", f"{ROLE}#Instructor"
SCOPE = "https://purl.imsglobal.org/spec/lti-"
POSTING = """<form method="post" action="{{ url }}">{% for name, value in fields.items() %}
<input type="hidden" name="{{ name }}" value="{{ value }}">{% endfor %}</form>
<script>document.forms[0].submit()</script>"""


@cache
def key_named(name):
    return rsa.generate_private_key(65537, 2048)


class Served:
    def __init__(self, app, host):
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class SimulatedLms(Served):
    """`tool_keys` gives the tool's key set. `failing` maps a user id to the status with which scores are refused."""

    def __init__(self, tool_keys):
        self.tool_keys, self.client_id, self.key_id, self.tool = tool_keys, "client-1", "first", None
        self.members, self.columns, self.scores, self.failing = {}, [], {}, {}
        self.requests, self._tokens, self._times = [], {}, {}
        app = Flask(__name__)
        app.before_request(lambda: self.requests.append(request.path))
        for view in (self.configuration, self.keys, self.auth, self.memberships, self.activity, self.start):
            app.get(f"/{view.__name__}")(view)
        app.post("/registration")(self.registration)
        app.post("/token")(self.token)
        app.route("/columns", methods=["GET", "POST"])(self.lineitems)
        app.post("/columns/<int:number>/scores")(self.score)
        super().__init__(app, "localhost")  # to a browser, another site than 127.0.0.1

    def enrol(self, user_id, *roles, **details):
        self.members[user_id] = {"user_id": user_id, "roles": list(roles or [LEARNER]), "name": user_id, **details}

    def gradebook(self, label):
        (number,) = [at for at, column in enumerate(self.columns) if column["label"] == label]
        return {user: mark for (at, user), mark in self.scores.items() if at == number and mark is not None}

    def id_token(self, user_id, nonce, *, context="ml", signer=None, changes=()):
        member = self.members[user_id]
        claims = {
            "iss": self.url,
            "aud": self.client_id,
            "sub": user_id,
            "nonce": nonce,
            "iat": int(time.time()),
            "exp": int(time.time()) + 300,
            **{name: member[name] for name in ("name", "email") if name in member},
            CLAIM + "message_type": "LtiResourceLinkRequest",
            CLAIM + "version": "1.3.0",
            CLAIM + "deployment_id": "1",
            CLAIM + "resource_link": {"id": "1"},
            CLAIM + "context": {"id": context, "title": f"Course {context}"},
            CLAIM + "roles": member["roles"],
            CLAIM + "lis": {"person_sourcedid": member.get("lis_person_sourcedid")},
            SCOPE + "nrps/claim/namesroleservice": {"context_memberships_url": f"{self.url}/memberships"},
            SCOPE + "ags/claim/endpoint": {"lineitems": f"{self.url}/columns?type_id=1"},
            **dict(changes),
        }
        claims = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(claims, key_named(signer or self.key_id), "RS256", {"kid": self.key_id})

    def configuration(self):
        paths = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
        urls = {name: f"{self.url}/{path}" for name, path in paths.items()}
        return {"issuer": self.url, "registration_endpoint": f"{self.url}/registration", **urls}

    def registration(self):
        if request.headers.get("Authorization") != "Bearer may-register":
            abort(401)
        self.tool = request.json
        return {**self.tool, "client_id": self.client_id}

    def keys(self):
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key_named(self.key_id).public_key(), as_dict=True)
        return {"keys": [{**public, "kid": self.key_id, "alg": "RS256"}]}

    def activity(self):
        return render_template_string('<iframe src="/start?user={{ user }}" height="400"></iframe>', **request.args)

    def start(self):
        fields = {"iss": self.url, "client_id": self.client_id, "login_hint": request.args["user"]}
        return render_template_string(POSTING, url=self.tool["initiate_login_uri"], fields=fields)

    def auth(self):
        asked = request.args
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        if fixed.items() - asked.items() or asked["redirect_uri"] not in self.tool["redirect_uris"]:
            abort(400)
        fields = {"id_token": self.id_token(asked["login_hint"], asked["nonce"]), "state": asked["state"]}
        return render_template_string(POSTING, url=asked["redirect_uri"], fields=fields)

    def token(self):
        assertion = request.form["client_assertion"]
        key = jwt.PyJWKSet.from_dict(self.tool_keys())[jwt.get_unverified_header(assertion)["kid"]]
        jwt.decode(assertion, key, ["RS256"], audience=f"{self.url}/token", subject=self.client_id)
        scopes = request.form["scope"].split()
        if not set(scopes) <= set(self.tool["scope"].split()):
            abort(400)
        token = secrets.token_hex()
        self._tokens[token] = scopes
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def memberships(self):
        """Two to a page."""
        self._require("nrps/scope/contextmembership.readonly")
        start, members = request.args.get("from", 0, int), list(self.members.values())
        more = {"Link": f'<{self.url}/memberships?from={start + 2}>; rel="next"'} if members[start + 2 :] else {}
        return {"members": members[start : start + 2]}, more

    def lineitems(self):
        self._require("ags/scope/lineitem")
        if request.method == "GET":
            return jsonify(self.columns)
        self.columns.append({**request.json, "id": f"{self.url}/columns/{len(self.columns)}?type_id=1"})
        return self.columns[-1], 201

    def score(self, number):
        self._require("ags/scope/score")
        score = request.json
        place, when = (number, score["userId"]), datetime.fromisoformat(score["timestamp"]).timestamp()
        if request.content_type != "application/vnd.ims.lis.v1.score+json" or score["userId"] not in self.members:
            abort(400)
        if score["userId"] in self.failing:
            abort(self.failing[score["userId"]])
        if when <= self._times.get(place, 0):
            abort(409)
        self._times[place], self.scores[place] = when, None
        if score["gradingProgress"] == "FullyGraded":
            self.scores[place] = score["scoreGiven"] * self.columns[number]["scoreMaximum"] / score["scoreMaximum"]
        return "", 204

    def _require(self, scope):
        if SCOPE + scope not in self._tokens.get(request.headers["Authorization"].removeprefix("Bearer "), ()):
            abort(401)
