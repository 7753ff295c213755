using System.Security.Cryptography.X509Certificates;

namespace Wayfare
{
    /// <summary>What a client shows its servers, and whom it trusts. A client copies it when it is made.</summary>
    public sealed class Credentials
    {
        /// <summary>The root CAs that may vouch for a tls+tcp server. While it is empty, the system's do.</summary>
        public X509Certificate2Collection Authorities { get; } = new X509Certificate2Collection();

        /// <summary>A certificate with its private key, for servers that ask for one.</summary>
        public X509Certificate2 Certificate { get; set; }

        /// <summary>The admin address's token, which goes with every request.</summary>
        public string Token { get; set; }

        internal Credentials Copy()
        {
            var copy = new Credentials { Certificate = Certificate, Token = Token?.Trim() };
            copy.Authorities.AddRange(Authorities);
            return copy;
        }
    }
}
