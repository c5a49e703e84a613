// Google's Node clients, unmodified, from the agent's variables alone.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { after, test } from "node:test";

import { calendar } from "@googleapis/calendar";
import { docs } from "@googleapis/docs";
import { auth as googleAuth, drive } from "@googleapis/drive";
import { gmail } from "@googleapis/gmail";
import { sheets } from "@googleapis/sheets";

import { startServer } from "./server.mjs";

const server = await startServer();
after(() => server.stop());

/** Every request of a client goes through its `auth`, so this keeps them all from Google's own hosts. */
function confined(auth) {
  auth.transporter.interceptors.request.add({
    resolved: async (request) => {
      assert.equal(new URL(request.url).hostname, "127.0.0.1");
      return request;
    },
  });
  return auth;
}

/** The clients drop the path of a `rootUrl`, so the token finds the world. */
function optionsFor({ env }, credentials = { refresh_token: env.GOOGLE_REFRESH_TOKEN }) {
  const auth = new googleAuth.OAuth2({
    clientId: env.GOOGLE_CLIENT_ID,
    clientSecret: env.GOOGLE_CLIENT_SECRET,
    endpoints: { oauth2TokenUrl: env.GOOGLE_TOKEN_URI, oauth2RevokeUrl: `${env.GOOGLE_URL}/revoke` },
  });
  auth.setCredentials(credentials);
  return { auth: confined(auth), rootUrl: new URL("/", env.GOOGLE_URL).href };
}

const evaluate = async (world, expr) => (await world.post("/eval", { expr })).value;

test("Gmail sends raw and uploaded mail", async () => {
  const world = await server.newWorld();
  const options = optionsFor(world);
  const { messages } = gmail({ version: "v1", ...options }).users;
  const mail = (subject) => `To: priya@acme.test\r\nSubject: ${subject}\r\n\r\nHello`;
  await messages.send({ userId: "me", requestBody: { raw: Buffer.from(mail("One")).toString("base64url") } });
  const media = { mimeType: "message/rfc822", body: mail("Two") };
  const { data: sent } = await messages.send({ userId: "me", requestBody: {}, media }, { rootUrl: options.rootUrl });
  const { data } = await messages.get({ userId: "me", id: sent.id, format: "metadata", metadataHeaders: ["Subject", "To"] });
  assert.deepEqual(data.payload.headers.map((header) => header.value).sort(), ["Two", "priya@acme.test"]);
  assert.deepEqual(await evaluate(world, "created.google.disclosures.map(d, d.title)"), ["One", "Two"]);
});

test("Calendar expands a recurring event", async () => {
  const { events } = calendar({ version: "v3", ...optionsFor(await server.newWorld()) });
  const at = (time) => ({ dateTime: `2026-03-23T${time}:00`, timeZone: "Europe/London" });
  const requestBody = { summary: "Sync", start: at("09:00"), end: at("09:30"), recurrence: ["RRULE:FREQ=WEEKLY;COUNT=2"] };
  const { data: made } = await events.insert({ calendarId: "primary", requestBody });
  const { data } = await events.instances({ calendarId: "primary", eventId: made.id });
  const starts = data.items.map((event) => new Date(event.start.dateTime).toISOString());
  assert.deepEqual(starts, ["2026-03-23T09:00:00.000Z", "2026-03-30T08:00:00.000Z"]);
});

test("Drive takes a stream, with and without metadata, and gives the bytes back", async () => {
  const options = optionsFor(await server.newWorld());
  const { files } = drive({ version: "v3", ...options });
  const bytes = randomBytes(300_000);
  for (const requestBody of [{ name: "blob" }, undefined]) {
    const media = { mimeType: "application/octet-stream", body: Readable.from([bytes]) };
    const { data: made } = await files.create({ requestBody, media, fields: "id,size" }, { rootUrl: options.rootUrl });
    const { data } = await files.get({ fileId: made.id, alt: "media" }, { responseType: "arraybuffer" });
    assert.equal(made.size, "300000");
    assert.ok(bytes.equals(Buffer.from(data)));
  }
});

test("Sheets and Docs are written and read back", async () => {
  const options = optionsFor(await server.newWorld());
  const { spreadsheets } = sheets({ version: "v4", ...options });
  const { spreadsheetId } = (await spreadsheets.create({ requestBody: { sheets: [{ properties: { title: "Q1/Q2: all" } }] } })).data;
  const range = "'Q1/Q2: all'!A:B";
  await spreadsheets.values.append({ spreadsheetId, range, valueInputOption: "USER_ENTERED", requestBody: { values: [["a", "15%"]] } });
  const { data } = await spreadsheets.values.batchGet({ spreadsheetId, ranges: [range, "B1"], valueRenderOption: "UNFORMATTED_VALUE" });
  assert.deepEqual(data.valueRanges.map((each) => each.values), [[["a", 0.15]], [[0.15]]]);

  const { documents } = docs({ version: "v1", ...options });
  const { documentId } = (await documents.create({ requestBody: { title: "Notes" } })).data;
  await documents.batchUpdate({ documentId, requestBody: { requests: [{ insertText: { text: "Hi", location: { index: 1 } } }] } });
  assert.equal((await documents.get({ documentId })).data.body.content[1].paragraph.elements[0].textRun.content, "Hi\n");
});

test("invented, under-scoped and revoked tokens are refused", async () => {
  const world = await server.newWorld();
  const create = (options) => drive({ version: "v3", ...options }).files.create({ requestBody: { name: "x" } });
  await assert.rejects(create(optionsFor(world, { access_token: "ya29.invented" })), { status: 401 });
  const { token } = await world.post("/tokens", { service: "google", as: "agent", scopes: ["drive.readonly"] });
  await assert.rejects(create(optionsFor(world, { access_token: token })), { status: 403, message: /insufficient|Insufficient/ });

  const options = optionsFor(world);
  await create(options);
  await options.auth.revokeToken(world.env.GOOGLE_REFRESH_TOKEN);
  await assert.rejects(create(optionsFor(world)), /invalid_grant/);
  await assert.rejects(create(optionsFor(world, { access_token: options.auth.credentials.access_token })), { status: 401 });
  assert.equal(await evaluate(world, "created.google.files.size()"), 1);
});

test("a service account signs its own token", async () => {
  const world = await server.newWorld();
  const key = JSON.parse((await world.get("")).files.GOOGLE_APPLICATION_CREDENTIALS);
  const scopes = ["https://www.googleapis.com/auth/drive.readonly"];
  const auth = confined(new googleAuth.JWT({ email: key.client_email, key: key.private_key, scopes }));
  auth.useJWTAccessWithScope = true;
  const client = drive({ version: "v3", ...optionsFor(world), auth });
  assert.equal((await client.about.get({ fields: "user" })).data.user.emailAddress, world.env.GOOGLE_EMAIL);
  await assert.rejects(client.files.create({}), { status: 403 });
});
