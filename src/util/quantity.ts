const QUANTITY = /^\+?(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;
const DECIMAL_POWERS: Readonly<Record<string, number>> = {n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18};

/** A Kubernetes quantity in thousandths, rounded up as the API server does. The libraries for this use floats. */
export function parseQuantity(text: string): bigint | undefined {
  const [, whole = '', fraction = '', binary, decimal = '', exponent] = (text.length < 64 && QUANTITY.exec(text)) || [];
  if (whole + fraction === '') return undefined;
  const digits = BigInt(whole + fraction) << BigInt(binary ? 10 * ('KMGTPE'.indexOf(binary) + 1) : 0);
  const power = (DECIMAL_POWERS[decimal] ?? Number(exponent ?? 0)) + 3 - fraction.length;
  return power >= 0 ? digits * 10n ** BigInt(power) : roundedUp(digits, 10n ** BigInt(-power));
}

export function roundedUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}
