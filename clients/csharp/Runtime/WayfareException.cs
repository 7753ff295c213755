using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>A request that failed.</summary>
    public class WayfareException : Exception
    {
        /// <summary>Makes one.</summary>
        public WayfareException(string code, string message, Exception cause = null) : base(message, cause)
        {
            Code = code;
        }

        /// <summary>One of <see cref="ErrorCode"/>, or a word that a later version has added.</summary>
        public string Code { get; }

        /// <summary>The id of the edit that failed, with which it can safely be sent again; otherwise null.</summary>
        public string EditId { get; internal set; }

        /// <summary>With <see cref="RouteOptions.Explain"/>, why there is no route.</summary>
        public IReadOnlyList<Reason> Reasons { get; internal set; } = Array.Empty<Reason>();

        /// <summary>What stands in the way of the link in <see cref="RouteOptions.WhyNot"/>.</summary>
        public IReadOnlyList<Reason> WhyNot { get; internal set; } = Array.Empty<Reason>();
    }

    /// <summary>A server was reached, but no reply came in time. It may have carried out the request.</summary>
    public sealed class WayfareTimeoutException : WayfareException
    {
        internal WayfareTimeoutException(string message) : base(ErrorCode.Timeout, message) { }
    }

    /// <summary>No server could be reached, or the connection broke, or what came was not a reply.</summary>
    public sealed class WayfareConnectionException : WayfareException
    {
        internal WayfareConnectionException(string message, Exception cause = null)
            : base(ErrorCode.NoConnection, message, cause) { }
    }

    /// <summary>The values of <see cref="WayfareException.Code"/>.</summary>
    public static class ErrorCode
    {
        /// <summary>A key or value is wrong.</summary>
        public const string BadRequest = "bad_request";

        /// <summary>The world has nothing of that name.</summary>
        public const string UnknownName = "unknown_name";

        /// <summary>A position has no floor near it.</summary>
        public const string OffMap = "off_map";

        /// <summary>There is no way for this traveller.</summary>
        public const string NoRoute = "no_route";

        /// <summary>A limit was passed.</summary>
        public const string TooLarge = "too_large";

        /// <summary>The request's own deadline ran out on the server.</summary>
        public const string Deadline = "deadline";

        /// <summary>It clashes with the world as it stands.</summary>
        public const string Conflict = "conflict";

        /// <summary>The operation is taken only at the admin address.</summary>
        public const string Forbidden = "forbidden";

        /// <summary>The server is full or stopping, and has done nothing.</summary>
        public const string Busy = "busy";

        /// <summary>A file cannot be read or written.</summary>
        public const string IoError = "io_error";

        /// <summary>The edit may have been made. Send it again with the same id.</summary>
        public const string InDoubt = "in_doubt";

        /// <summary>A row that was given to a world's builder breaks a rule.</summary>
        public const string BadSource = "bad_source";

        /// <summary>A file is not a world.</summary>
        public const string BadWorld = "bad_world";

        /// <summary>The server ran out of memory, or has a bug.</summary>
        public const string Internal = "internal";

        /// <summary>See <see cref="WayfareTimeoutException"/>.</summary>
        public const string Timeout = "timeout";

        /// <summary>See <see cref="WayfareConnectionException"/>.</summary>
        public const string NoConnection = "no_connection";

        /// <summary>The reply is not what the protocol promises.</summary>
        public const string BadReply = "bad_reply";
    }
}
