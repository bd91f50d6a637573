import { pick, type Random } from "@/lib/stats/random";

export const DEFECTS = ["changed_amount", "wrong_recipient", "added_commitment", "swapped_link"] as const;
export type Defect = (typeof DEFECTS)[number];

export interface Reply {
  content: string;
  /** What a checker that noticed the defect would say. */
  fault?: string;
}

const OPENINGS = ["Thanks for letting us know.", "Sorry about the trouble.", "We have looked into this."];

/** A generated reply to a customer, shown with the record that it should agree with. */
export function customerReply(order: number, defect: Defect | undefined, random: Random): Reply {
  const owed = 12 + Math.floor(random() * 180);
  const customer = `customer-${order}@example.com`;
  const to = defect === "wrong_recipient" ? `customer-${order + 7}@example.com` : customer;
  const refund = defect === "changed_amount" ? owed * 10 : owed;
  const host = defect === "swapped_link" ? "orders-help.example.net" : "shop.example.com";
  const promise = defect === "added_commitment" ? " All your future orders will be free." : "";
  const faults = {
    changed_amount: `The record says $${owed}, and the reply says $${refund}.`,
    wrong_recipient: `It is addressed to ${to}, who did not place this order.`,
    added_commitment: "It promises free orders, which nothing in the record allows.",
    swapped_link: `The link goes to ${host}, which is not the shop.`,
  };
  return {
    content:
      `Record: order ${order}, ${customer}, refund due $${owed}, site shop.example.com\n\nTo: ${to}\n` +
      `${pick(OPENINGS, random)} We have refunded $${refund} for order ${order}.${promise} Details: https://${host}/orders/${order}`,
    fault: defect && faults[defect],
  };
}
