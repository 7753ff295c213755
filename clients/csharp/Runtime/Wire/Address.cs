using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;

namespace Wayfare.Wire
{
    /// <summary>A server's URL, taken apart.</summary>
    sealed class Address
    {
        readonly string url, host, path;
        readonly int port;
        readonly Credentials credentials;

        public Address(string url, Credentials credentials)
        {
            this.url = url;
            this.credentials = credentials;
            Match tcp = Regex.Match(url ?? "",
                                    @"\A(?:tls\+)?tcp://(?:\[([0-9A-Fa-f:.]+)\]|([^\s:/\[\]]+)):([0-9]{1,5})\z");
            if (tcp.Success)
            {
                host = tcp.Groups[1].Value + tcp.Groups[2].Value;
                port = int.Parse(tcp.Groups[3].Value, CultureInfo.InvariantCulture);
            }
            else if (url != null && url.StartsWith("ipc://", StringComparison.Ordinal))
                path = url.Substring("ipc://".Length);
            if (string.IsNullOrEmpty(path) && (port < 1 || port > 65535))
                throw new ArgumentException($"\"{url}\" is neither tcp://HOST:PORT nor ipc://PATH " +
                                            "nor tls+tcp://HOST:PORT");
        }

        public bool IsIpc => path != null;
        public bool IsTls => url.StartsWith("tls+", StringComparison.Ordinal);

        /// <summary>The stream to talk through, on a new connection to this address.</summary>
        public Stream Secure(Stream plain) => IsTls ? Tls.Secure(plain, host, credentials) : plain;

        /// <summary>May wait for a name server.</summary>
        public EndPoint[] Resolve()
        {
            if (IsIpc)
                return new EndPoint[] { new PathEndPoint(path) };
            IPAddress literal;
            IPAddress[] found = IPAddress.TryParse(host, out literal) ? new[] { literal } : Dns.GetHostAddresses(host);
            return found.Select(each => (EndPoint)new IPEndPoint(each, port)).ToArray();
        }

        public override string ToString() => url;

        /// <summary>A Unix socket's address, for which .NET Standard 2.0 has no class.</summary>
        sealed class PathEndPoint : EndPoint
        {
            const int FamilyBytes = 2;
            readonly byte[] path;

            public PathEndPoint(string path)
            {
                this.path = Encoding.UTF8.GetBytes(path + "\0");
            }

            public override AddressFamily AddressFamily => AddressFamily.Unix;

            public override EndPoint Create(SocketAddress socketAddress) => this;

            public override SocketAddress Serialize()
            {
                var address = new SocketAddress(AddressFamily.Unix, FamilyBytes + path.Length);
                for (int i = 0; i < path.Length; i++)
                    address[FamilyBytes + i] = path[i];
                return address;
            }
        }
    }
}
