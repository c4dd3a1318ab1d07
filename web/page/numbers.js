// Arithmetic, and counts of any size as text.

/** A longer count is written with an exponent. */
const MOST_DIGITS = 11;
/** A shorter one never is. */
const LEAST_DIGITS = 6;
/** A float holds so many bits exactly. */
const FLOAT_BITS = 52;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @param {bigint} count It may be too large for a float. */
export function log2(count) {
  const bits = 4 * count.toString(16).length;
  const shift = Math.max(0, bits - FLOAT_BITS);
  return Math.log2(Number(count >> BigInt(shift))) + shift;
}

/**
 * With commas, or as 1.234e15 where it is long.
 * @param {bigint | number | string} count
 * @param {number} [mostDigits]
 * @returns {string}
 */
export function brief(count, mostDigits = MOST_DIGITS) {
  const digits = String(count);
  if (digits.startsWith("-")) return `-${brief(digits.slice(1))}`;
  if (digits.length > clamp(mostDigits, LEAST_DIGITS, MOST_DIGITS))
    return `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
  return digits.replace(/\B(?=(\d{3})+$)/g, ",");
}
