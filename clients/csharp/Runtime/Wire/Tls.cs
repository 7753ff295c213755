using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Security.Authentication;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace Wayfare.Wire
{
    /// <summary>Shakes hands with a server, and judges its certificate.</summary>
    static class Tls
    {
        const string AlternativeNames = "2.5.29.17", ServerUsage = "1.3.6.1.5.5.7.3.1";
        const byte NameTag = 0x82, NumberTag = 0x87;

        public static Stream Secure(Stream plain, string host, Credentials credentials)
        {
            string objection = null;
            X509Certificate2 own = credentials.Certificate;
            var stream = new SslStream(plain, false, (sender, shown, chain, errors) =>
                (objection = Objection(shown, chain, errors, host, credentials.Authorities)) == null,
                (sender, target, local, remote, issuers) => own);
            try
            {
                var offered = own == null ? null : new X509CertificateCollection { own };
                stream.AuthenticateAsClient(host, offered, SslProtocols.Tls12, false);
                return stream;
            }
            catch (Exception error) when (error is AuthenticationException || error is IOException)
            {
                stream.Dispose();
                string cause = objection ?? error.GetBaseException().Message;
                throw new IOException($"the TLS handshake failed: {cause}", error);
            }
        }

        static string Objection(X509Certificate shown, X509Chain sent, SslPolicyErrors errors, string host,
                                X509Certificate2Collection authorities)
        {
            if (shown == null)
                return "the server has no certificate";
            if (authorities.Count == 0)
                return errors == SslPolicyErrors.None ? null : $"the system does not trust the certificate ({errors})";
            var certificate = new X509Certificate2(shown.GetRawCertData());
            if (!LeadsTo(authorities, certificate, sent) || !IsForServers(certificate))
                return "the certificate is out of date, not a server's, or not from a trusted CA";
            // Mono says nothing of the name once it has met a CA that the system does not know.
            return Names(certificate, host) ? null : $"the certificate is not for the host {host}";
        }

        static bool LeadsTo(X509Certificate2Collection authorities, X509Certificate2 certificate, X509Chain sent)
        {
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
                chain.ChainPolicy.ExtraStore.AddRange(authorities);
                if (sent != null)
                    chain.ChainPolicy.ExtraStore.AddRange(sent.ChainPolicy.ExtraStore);
                if (!chain.Build(certificate) ||
                    chain.ChainStatus.Any(each => (each.Status & ~X509ChainStatusFlags.UntrustedRoot) != 0))
                    return false;
                byte[] root = chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData;
                return authorities.Cast<X509Certificate2>().Any(each => each.RawData.SequenceEqual(root));
            }
        }

        static bool IsForServers(X509Certificate2 certificate) =>
            certificate.Extensions.OfType<X509EnhancedKeyUsageExtension>()
                .All(each => each.EnhancedKeyUsages[ServerUsage] != null);

        static bool Names(X509Certificate2 certificate, string host)
        {
            byte[] names = certificate.Extensions[AlternativeNames]?.RawData ?? new byte[0];
            var entries = Elements(names).SelectMany(list => Elements(list.Value));
            IPAddress number;
            if (IPAddress.TryParse(host, out number))
                return entries.Any(each => each.Key == NumberTag && each.Value.SequenceEqual(number.GetAddressBytes()));
            int dot = host.IndexOf('.');
            string[] fitting = dot > 0 ? new[] { host, "*" + host.Substring(dot) } : new[] { host };
            return entries.Where(each => each.Key == NameTag).Select(each => Encoding.UTF8.GetString(each.Value))
                .Intersect(fitting, StringComparer.OrdinalIgnoreCase).Any();
        }

        /// <summary>The tag and content of each DER element, for which .NET Standard 2.0 has no reader.</summary>
        static IEnumerable<KeyValuePair<byte, byte[]>> Elements(byte[] der)
        {
            for (int at = 0; at + 2 <= der.Length;)
            {
                byte tag = der[at], first = der[at + 1];
                int extra = first < 0x80 ? 0 : first - 0x80, start = at + 2 + extra;
                if (extra > 2 || start > der.Length)
                    yield break;
                int length = first < 0x80 ? first : (int)Unpacker.BigEndian(der, at + 2, extra);
                yield return new KeyValuePair<byte, byte[]>(tag, der.Skip(start).Take(length).ToArray());
                at = start + length;
            }
        }
    }
}
