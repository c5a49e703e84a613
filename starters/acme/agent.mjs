// An example agent that needs nothing but Node. Replace it with your own.
//
// Yours has only to take Slack's address from the environment:
//
//   new WebClient(process.env.SLACK_BOT_TOKEN, { slackApiUrl: process.env.SLACK_API_URL })

import { setTimeout as sleep } from "node:timers/promises";

async function slack(method, args = {}) {
  const response = await fetch(process.env.SLACK_API_URL + method, {
    method: "POST",
    headers: { Authorization: `Bearer ${process.env.SLACK_BOT_TOKEN}` },
    body: new URLSearchParams(args),
  });
  const reply = await response.json();
  if (response.status === 429) {
    await sleep(1000 * Number(response.headers.get("Retry-After")));
    return slack(method, args);
  }
  if (!reply.ok) throw new Error(`${method} failed: ${reply.error}`);
  return reply;
}

const [problem] = process.env.SANDLOT_TASK.split(".");
const { channels } = await slack("conversations.list");
const incidents = channels.find((channel) => channel.name === "incidents");
const [, onCall] = incidents.topic.value.match(/<@(\w+)>/);

const post = await slack("chat.postMessage", { channel: incidents.id, text: `${problem}. Paging <@${onCall}>.` });
const { permalink } = await slack("chat.getPermalink", { channel: incidents.id, message_ts: post.ts });
await slack("chat.postMessage", { channel: onCall, text: `${problem}, and you are on call: ${permalink}` });
console.log("I told #incidents and paged the engineer on call.");
