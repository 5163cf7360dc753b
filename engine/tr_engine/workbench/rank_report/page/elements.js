const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector) => document.querySelector(selector);

// Strings among the children become text nodes, so nothing from a note or a rule is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(3).filter((child) => child));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Rounded down, so that 100% means all.
const percent = (share) => (share === null ? "" : `${Math.floor(share * 100 + 1e-9)}%`);
const finePercent = (share) => `${(share * 100).toFixed(1)}%`;
const signed = (number) => (number === null ? "" : number > 0 ? `+${number}` : `${number}`);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const inTrouble = (rule) => rule.flags.includes("poor") || rule.flags.includes("loses");
const ruleLink = (rule) => html("button", { class: "link", "data-rule": rule.number }, rule.name);

data.rules.forEach((rule, number) => (rule.number = number));
