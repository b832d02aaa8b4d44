// Why a team's bot loses. The server words it, and escapes every name.
"use strict";

document.addEventListener("teamchange", () => {
  const versions = [...session.versions].sort((one, other) => other.latest - one.latest);
  const routeOf = ({ bot, version }) => `team/bots/${bot}/versions/${version}/analysis.html`;
  offer(byId("analysed"), versions.map((each) => [routeOf(each), versionName(each)]));
});

byId("analyse").addEventListener(
  "submit",
  action(async () => {
    byId("analysis").innerHTML = await (await request(byId("analysed").value)).text();
  }),
);
