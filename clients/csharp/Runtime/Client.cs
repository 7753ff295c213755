using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Wayfare.Wire;

namespace Wayfare
{
    /// <summary>
    /// Asks a Wayfare server, or the first of several that answers. Any thread may use it, and any number of calls may
    /// be in flight. It connects when first asked, and again whenever it has to.
    /// </summary>
    /// <remarks>
    /// A call fails with a <see cref="WayfareException"/>. The blocking methods need neither a synchronisation context
    /// nor the thread pool, so they cannot deadlock.
    /// </remarks>
    public sealed class Client : IDisposable
    {
        readonly Dispatcher dispatcher;
        readonly string token;

        /// <summary>Takes tcp://HOST:PORT or ipc://PATH for each server, and gives each call five seconds.</summary>
        public Client(params string[] urls) : this(urls, TimeSpan.FromSeconds(5)) { }

        /// <summary>Takes one server, and how long a call may take.</summary>
        public Client(string url, TimeSpan timeout) : this(new[] { url }, timeout) { }

        /// <summary>
        /// Takes the servers in the order to try them, and how long a call may take with all its retries.
        /// </summary>
        public Client(IEnumerable<string> urls, TimeSpan timeout) : this(urls, timeout, null) { }

        /// <summary>The same, for tls+tcp://HOST:PORT, or for an admin address that wants a token.</summary>
        public Client(IEnumerable<string> urls, TimeSpan timeout, Credentials credentials)
        {
            Credentials ours = credentials?.Copy() ?? new Credentials();
            Address[] addresses = urls?.Select(url => new Address(url, ours)).ToArray();
            if (addresses == null || addresses.Length == 0)
                throw new ArgumentException("a client needs at least one URL", nameof(urls));
            if (timeout <= TimeSpan.Zero)
                throw new ArgumentOutOfRangeException(nameof(timeout), "the timeout must be more than zero");
            if ((ours.Authorities.Count > 0 || ours.Certificate != null) && !addresses.Any(each => each.IsTls))
                throw new ArgumentException("certificates guard only tls+tcp:// addresses; there is none");
            token = ours.Token;
            dispatcher = new Dispatcher(addresses, timeout.TotalSeconds);
        }

        /// <summary>What the server is serving.</summary>
        public Task<WorldInfo> InfoAsync(CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Of("info"), Replies.Info, cancel);

        /// <summary>What the server is serving. It blocks.</summary>
        public WorldInfo Info(CancellationToken cancel = default(CancellationToken)) =>
            InfoAsync(cancel).GetAwaiter().GetResult();

        /// <summary>The cheapest way between two positions.</summary>
        public Task<Route> RouteAsync(Position from, Position to, RouteOptions options = null,
                                      CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Route(from, to, options), Replies.Route, cancel);

        /// <summary>The cheapest way between two positions. It blocks.</summary>
        public Route Route(Position from, Position to, RouteOptions options = null,
                           CancellationToken cancel = default(CancellationToken)) =>
            RouteAsync(from, to, options, cancel).GetAwaiter().GetResult();

        /// <summary>Which links to take, without the walks. A name may stand for a whole zone.</summary>
        public Task<Route> ChainAsync(Position from, Position to, ChainMeasure by = ChainMeasure.Hops,
                                      Traveller traveller = null,
                                      CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Chain(from, to, by, traveller), Replies.Route, cancel);

        /// <summary>Which links to take, without the walks. It blocks.</summary>
        public Route Chain(Position from, Position to, ChainMeasure by = ChainMeasure.Hops, Traveller traveller = null,
                           CancellationToken cancel = default(CancellationToken)) =>
            ChainAsync(from, to, by, traveller, cancel).GetAwaiter().GetResult();

        /// <summary>The route to whichever place with this tag is cheapest to reach.</summary>
        public Task<Route> NearestAsync(Position from, string tag, RouteOptions options = null,
                                        CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Nearest(from, tag, options), Replies.Route, cancel);

        /// <summary>The route to whichever place with this tag is cheapest to reach. It blocks.</summary>
        public Route Nearest(Position from, string tag, RouteOptions options = null,
                             CancellationToken cancel = default(CancellationToken)) =>
            NearestAsync(from, tag, options, cancel).GetAwaiter().GetResult();

        /// <summary>The route to whichever target is cheapest to reach.</summary>
        public Task<Route> NearestAsync(Position from, IEnumerable<Position> targets, RouteOptions options = null,
                                        CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Nearest(from, targets, options), Replies.Route, cancel);

        /// <summary>The route to whichever target is cheapest to reach. It blocks.</summary>
        public Route Nearest(Position from, IEnumerable<Position> targets, RouteOptions options = null,
                             CancellationToken cancel = default(CancellationToken)) =>
            NearestAsync(from, targets, options, cancel).GetAwaiter().GetResult();

        /// <summary>A row of costs for each start, with infinity where there is no route.</summary>
        public Task<double[][]> MatrixAsync(IEnumerable<Position> from, IEnumerable<Position> to,
                                            RouteOptions options = null,
                                            CancellationToken cancel = default(CancellationToken)) =>
            Ask(Forms.AddOptions(Requests.Of("matrix").With("from", from).With("to", to), options),
                Replies.Matrix, cancel);

        /// <summary>A row of costs for each start, with infinity where there is no route. It blocks.</summary>
        public double[][] Matrix(IEnumerable<Position> from, IEnumerable<Position> to, RouteOptions options = null,
                                 CancellationToken cancel = default(CancellationToken)) =>
            MatrixAsync(from, to, options, cancel).GetAwaiter().GetResult();

        /// <summary>
        /// Many <see cref="Requests"/> in one message. One that fails has its error in its own place.
        /// </summary>
        public Task<IReadOnlyList<BatchReply>> BatchAsync(IEnumerable<Map> requests,
                                                          CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Of("batch").With("requests", requests), Replies.Batch, cancel);

        /// <summary>Many <see cref="Requests"/> in one message. It blocks.</summary>
        public IReadOnlyList<BatchReply> Batch(IEnumerable<Map> requests,
                                               CancellationToken cancel = default(CancellationToken)) =>
            BatchAsync(requests, cancel).GetAwaiter().GetResult();

        /// <summary>Whether a traveller could have been at each sample at its time.</summary>
        public Task<VerifyResult> VerifyAsync(IEnumerable<Sample> track, VerifyOptions options = null,
                                              CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Verify(track, options ?? new VerifyOptions()), Replies.Verify, cancel);

        /// <summary>Whether a traveller could have been at each sample at its time. It blocks.</summary>
        public VerifyResult Verify(IEnumerable<Sample> track, VerifyOptions options = null,
                                   CancellationToken cancel = default(CancellationToken)) =>
            VerifyAsync(track, options, cancel).GetAwaiter().GetResult();

        /// <summary>
        /// Whether a route's legs, or those that are left, have outlasted the edits since its revision.
        /// </summary>
        public Task<RecheckResult> RecheckAsync(IEnumerable<Leg> legs, long revision, Traveller traveller = null,
                                                CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Of("recheck").With("legs", legs).With("revision", revision).With("traveller", traveller),
                Replies.Recheck, cancel);

        /// <summary>
        /// Whether a route's legs, or those that are left, have outlasted the edits since its revision. It blocks.
        /// </summary>
        public RecheckResult Recheck(IEnumerable<Leg> legs, long revision, Traveller traveller = null,
                                     CancellationToken cancel = default(CancellationToken)) =>
            RecheckAsync(legs, revision, traveller, cancel).GetAwaiter().GetResult();

        /// <summary>
        /// Makes all of the changes or none, at a server's admin address, and gives the new revision. Unless you give
        /// an id, one is made, so the edit is made once however often it has to be sent.
        /// </summary>
        public Task<long> EditAsync(IEnumerable<Change> changes, string id = null, bool durable = true,
                                    CancellationToken cancel = default(CancellationToken)) =>
            Ask(Requests.Of("edit").With("changes", changes).With("id", id).With("durable", durable),
                reply => reply.GetLong("revision"), cancel);

        /// <summary>
        /// Makes all of the changes or none, at a server's admin address, and gives the new revision. It blocks.
        /// </summary>
        public long Edit(IEnumerable<Change> changes, string id = null, bool durable = true,
                         CancellationToken cancel = default(CancellationToken)) =>
            EditAsync(changes, id, durable, cancel).GetAwaiter().GetResult();

        /// <summary>Any operation of the protocol. A reply that is not ok is thrown.</summary>
        public Task<Map> CallAsync(string op, Map keys = null, CancellationToken cancel = default(CancellationToken)) =>
            Ask((keys == null ? new Map() : new Map(keys)).With("op", op), reply => reply, cancel);

        /// <summary>Any operation of the protocol. It blocks.</summary>
        public Map Call(string op, Map keys = null, CancellationToken cancel = default(CancellationToken)) =>
            CallAsync(op, keys, cancel).GetAwaiter().GetResult();

        /// <summary>
        /// Closes the connection. Calls in flight, and later ones, fail with <see cref="ObjectDisposedException"/>.
        /// </summary>
        public void Dispose() => dispatcher.Dispose();

        internal Task<T> Ask<T>(Map request, Func<Map, T> read, CancellationToken cancel)
        {
            try
            {
                var call = new Call<T>(request, token, read, cancel);
                dispatcher.Submit(call);
                return call.Task;
            }
            catch (WayfareException tooLarge)
            {
                return Task.FromException<T>(tooLarge);
            }
        }
    }
}
