// How one policy stands on one member.
import { isBad, toneOf } from "./parts.js";

const STATES = {
  Synced: ["good", "The member holds what the policy says."],
  Waiting: ["busy", "The policy is on its way, or its rollout has not reached this member."],
  Held: ["idle", "The member keeps what it has: the policy is suspended or invalid, or its withdrawal is held."],
  Failed: ["bad", "Some of the policy could not be delivered."],
};

/** Nothing if the policy does not select the member. */
export function cellOf(member, policy) {
  const state = member.policies[policy.id];
  if (!state) return undefined;
  // What a member last reported is no longer known to be true.
  if (toneOf(member) !== "good") return { tone: "warn", text: "Unknown", meaning: "The hub is not connected to this member." };
  const [tone, meaning] = STATES[state] ?? STATES.Waiting;
  return { tone, text: state, meaning };
}

export const needsAttention = (member) => isBad(member) || Object.values(member.policies).includes("Failed");
export const failuresOf = (member, policy) => policy.failures.filter((each) => each.member === member.name);
