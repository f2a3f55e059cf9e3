import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { ErrandError, explainFileError } from '../../../core/errors.ts';
import { decodeText } from '../../../util/files.ts';

/** Each certificate of a PEM or DER file, as base64. */
function readCertificates(path: string): string[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw explainFileError(error, path);
  }
  const blocks = decodeText(bytes).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [bytes];
  try {
    return blocks.map((block) => new X509Certificate(block).raw.toString('base64'));
  } catch (cause) {
    throw new ErrandError('input', `${path} is not a certificate. Give --certificate a PEM or DER file.`, { cause });
  }
}

/** The settings of a new profile. */
export const profilePreferences = (certificates: string[]): object => ({
  plugins: { always_open_pdf_externally: true },
  certificates: { ca_certificates: certificates.flatMap(readCertificates) },
  net: { network_prediction_options: 2 },
  safebrowsing: { enabled: false },
  credentials_enable_service: false,
  autofill: { profile_enabled: false, credit_card_enabled: false },
  browser: { enable_spellchecking: false },
  alternate_error_pages: { enabled: false },
});
