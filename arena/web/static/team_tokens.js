// Sign up as a new team, or replace a team's token. Either way the token is shown only once.
"use strict";

(() => {
  function keep(token) {
    sessionStorage.setItem("token", (session.token = token));
    byId("new-token-text").value = token;
    byId("new-token").hidden = false;
    byId("new-token-text").focus();
    byId("new-token-text").select();
  }

  async function signUp() {
    const body = JSON.stringify({ name: byId("sign-up-name").value, code: byId("sign-up-code")?.value });
    keep((await api("teams", { method: "POST", body })).token);
    document.dispatchEvent(new Event("signup"));
  }

  async function replace() {
    session.isReplacingToken = true; // Meanwhile a refusal of the old one must not sign us out.
    keep((await api("team/token", { method: "POST" }).finally(() => (session.isReplacingToken = false))).token);
    byId("replacing").open = false;
    return "The old token no longer works.";
  }

  byId("sign-up")?.addEventListener("submit", action(signUp));
  byId("replace-token").addEventListener("click", action(replace));
})();
