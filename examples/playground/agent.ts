import { BuiltInAgent, defineTool } from "vitrine/agent";
import { VitrineError } from "vitrine/server";
import { z } from "zod";
import { ORDERS } from "./data.ts";
import { script } from "./script.ts";

function findOrder(orderId: string) {
  const order = ORDERS.find(({ id }) => id === orderId);
  if (!order) throw new VitrineError("unknown_order", `There is no order ${orderId}.`);
  return order;
}

const parameters = z.object({ orderId: z.string().describe("Such as A-1042") });

const lookUpOrder = defineTool({
  name: "lookUpOrder",
  description: "Finds the status of an order.",
  parameters,
  execute: ({ orderId }) => findOrder(orderId),
});

const refundOrder = defineTool({
  name: "refundOrder",
  description: "Refunds an order in full.",
  parameters,
  needsApproval: true,
  execute: ({ orderId }) => `Refunded $${findOrder(orderId).total.toFixed(2)} of sample money.`,
});

const { VITRINE_MODEL: model, VITRINE_API_KEY: apiKey, VITRINE_BASE_URL: baseURL } = process.env;

/** The name of the real model, if there is one. */
export const modelName = model || undefined;

export const agent = new BuiltInAgent({
  ...(model ? { model, apiKey, baseURL } : { model: script }),
  prompt:
    "You assist at a support desk. Be brief. Use the tools to show things and to act. The weather you show is sample data.",
  tools: [lookUpOrder, refundOrder],
});
