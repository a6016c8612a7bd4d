// Choices that belong to the browser and not to a drawing. They outlast a reload.

const KEY = "democho-preferences-1";
const USUAL = { brush: 0.15, colour: "black", withContents: true, preview: true }; // the brush by its radius

export const preferences = () => ({ ...USUAL, ...JSON.parse(localStorage.getItem(KEY)) });

export function prefer(store, changes) {
  store.set(changes);
  localStorage.setItem(KEY, JSON.stringify({ ...preferences(), ...changes }));
}
