const SIMPSON_STEPS = 4000;

function integrate(curve: (x: number) => number, from: number, to: number): number {
  const width = (to - from) / SIMPSON_STEPS;
  let sum = curve(from) + curve(to);
  for (let step = 1; step < SIMPSON_STEPS; step++) sum += curve(from + step * width) * (step % 2 ? 4 : 2);
  return (sum * width) / 3;
}

function normalCdf(z: number): number {
  let sum = 0;
  for (let term = z, odd = 1; sum + term !== sum; odd += 2, term *= (z * z) / odd) sum += term;
  return 0.5 + (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

export function normalQuantile(share: number): number {
  let [low, high] = [-8, 8];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (normalCdf(middle) < share) low = middle;
    else high = middle;
  }
  return low;
}

/** The chance that Student's t lies further from 0 than `t`. With t = √ν·tan θ the density is cos θ to the ν − 1. */
export function studentTails(t: number, freedom: number): number {
  const density = (angle: number) => Math.abs(Math.cos(angle)) ** (freedom - 1);
  // With many degrees of freedom, the density is nil beyond 40 deviations.
  const end = Math.min(Math.PI / 2, 40 / Math.sqrt(freedom));
  const from = Math.min(end, Math.atan(Math.abs(t) / Math.sqrt(freedom)));
  return integrate(density, from, end) / integrate(density, 0, end);
}
