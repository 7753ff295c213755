using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;

namespace Wayfare.Wire
{
    /// <summary>
    /// Sees each call through to its end, on one server after another. Its own thread keeps the time, so nothing waits
    /// for the thread pool or for a game's main thread.
    /// </summary>
    sealed class Dispatcher : IDisposable
    {
        const int TickMilliseconds = 20, JoinMilliseconds = 250;
        const double MaxPatience = 2, FirstPause = 0.02, MaxPause = 0.5;

        readonly object gate = new object();
        readonly Dictionary<uint, Call> calls = new Dictionary<uint, Call>();
        readonly Address[] addresses;
        readonly double timeout, patience;
        readonly Thread timer;
        Connection connection, probe;
        Exception trouble; // why the last connection ended, until a server answers
        Address troubled;
        int current, failures;
        long serial;
        double nextAttempt, knownAlive;
        bool sending, asleep, disposed;

        public Dispatcher(Address[] addresses, double timeout)
        {
            this.addresses = addresses;
            this.timeout = timeout;
            // Leaves time to get past every server but one within a single call.
            patience = addresses.Length == 1 ? timeout : Math.Min(MaxPatience, timeout / (addresses.Length + 2));
            timer = new Thread(Supervise) { IsBackground = true, Name = "Wayfare timer" };
            timer.Start();
        }

        public void Submit(Call call)
        {
            lock (gate)
            {
                if (disposed)
                    call.Fail(new ObjectDisposedException(nameof(Client)));
                if (call.IsOver)
                    return;
                call.Serial = ++serial;
                call.Deadline = Clock.Now + timeout;
                calls[call.Id] = call;
                if (sending && connection.Failure == null)
                    Send(call);
                if (asleep)
                    Monitor.Pulse(gate);
            }
        }

        public void Dispose()
        {
            Connection last;
            lock (gate)
            {
                last = connection;
                disposed = true;
                foreach (Call call in calls.Values)
                    call.Fail(new ObjectDisposedException(nameof(Client)));
                calls.Clear();
                Disconnect();
                Monitor.Pulse(gate);
            }
            // So that no thread is still ending when the program exits, or Unity reloads its scripts.
            last?.Join(JoinMilliseconds);
            timer.Join(JoinMilliseconds);
        }

        void Supervise()
        {
            lock (gate)
            {
                while (!disposed)
                {
                    Expire();
                    if (connection != null)
                        Watch();
                    if (connection == null && calls.Count > 0 && Clock.Now >= nextAttempt)
                        connection = Open();
                    asleep = calls.Count == 0 && (connection == null || sending);
                    Monitor.Wait(gate, asleep ? Timeout.Infinite : TickMilliseconds);
                }
            }
        }

        Connection Open() => new Connection(addresses[current], Wake, Receive);

        void Wake(Connection changed)
        {
            lock (gate)
                Monitor.Pulse(gate);
        }

        void Send(Call call)
        {
            call.SentAt = Clock.Now;
            connection.Send(call);
        }

        void Expire()
        {
            double now = Clock.Now;
            bool ignored = false;
            foreach (Call call in calls.Values.Where(each => each.IsOver || now >= each.Deadline).ToArray())
            {
                calls.Remove(call.Id);
                if (call.IsOver)
                    continue;
                ignored |= call.SentAt > connection?.LastHeard && now - call.SentAt > timeout / 2;
                call.Fail(Lateness(call));
            }
            // The server may be well and this connection dead, as when a router has forgotten it.
            if (ignored && CanLeave())
                Leave(new IOException("it stopped answering"));
        }

        WayfareException Lateness(Call call)
        {
            string within = FormattableString.Invariant($"within {timeout} s");
            if (call.SentAt != null)
                return new WayfareTimeoutException($"{addresses[current]} did not reply {within}");
            string cause = trouble == null ? $"{addresses[current]} did not greet" : $"{troubled}: {trouble.Message}";
            return new WayfareConnectionException($"no server answered {within}; {cause}", trouble);
        }

        void Watch()
        {
            if (connection.Failure != null)
                Leave(connection.Failure);
            else if (sending)
                WatchForFreezing();
            else if (connection.Greeted)
            {
                sending = true;
                foreach (Call call in calls.Values.OrderBy(each => each.Serial))
                    Send(call);
            }
            else if (Clock.Now - connection.Started > patience)
                Leave(new IOException("it did not greet"));
        }

        /// <summary>A server that is only slow still greets a second connection, and a frozen one does not.</summary>
        void WatchForFreezing()
        {
            double now = Clock.Now;
            if (probe == null)
            {
                if (addresses.Length > 1 && now - Math.Max(knownAlive, connection.LastHeard) > patience &&
                    calls.Values.Any(call => now - call.SentAt > patience))
                    probe = Open();
            }
            else if (probe.Greeted || connection.LastHeard > probe.Started)
            {
                knownAlive = now;
                probe.Close();
                probe = null;
            }
            else if (now - probe.Started > patience)
                Leave(new IOException("it stopped answering"));
        }

        bool CanLeave(Call refused = null) =>
            calls.Values.All(call => call == refused || call.Repeatable || call.SentAt == null);

        /// <summary>Turns to the next server, after a pause if all have been tried.</summary>
        void Leave(Exception cause)
        {
            trouble = cause;
            troubled = addresses[current];
            foreach (Call call in calls.Values)
            {
                if (call.SentAt != null && !call.Repeatable)
                    call.Fail(new WayfareConnectionException(
                        $"{troubled}: {cause.Message}; the request may or may not have been carried out", cause));
                call.WentUnanswered |= call.SentAt != null;
                call.SentAt = null;
            }
            Disconnect();
            current = (current + 1) % addresses.Length;
            if (++failures % addresses.Length == 0)
                nextAttempt = Clock.Now + Math.Min(MaxPause, FirstPause * Math.Pow(2, failures / addresses.Length - 1));
            Monitor.Pulse(gate);
        }

        void Disconnect()
        {
            connection?.Close();
            probe?.Close();
            connection = probe = null;
            sending = false;
        }

        void Receive(Connection from, uint id, Map reply)
        {
            WayfareException error = Replies.Error(reply);
            Call call = Claim(from, id, error);
            try
            {
                if (error != null)
                    call?.Fail(error);
                else
                    call?.Succeed(reply);
            }
            catch (Exception flaw) // the call is no longer timed, so it must end here
            {
                call.Fail(new WayfareException(ErrorCode.BadReply, $"{from.Address} sent a bad reply: {flaw.Message}",
                                               flaw));
            }
        }

        /// <summary>The call that this reply ends. Null if it has ended already, or is to try another server.</summary>
        Call Claim(Connection from, uint id, WayfareException error)
        {
            lock (gate)
            {
                Call call;
                if (from != connection || !calls.TryGetValue(id, out call))
                    return null;
                if (error?.Code == ErrorCode.Busy && ++call.Refusals < addresses.Length && CanLeave(call))
                {
                    call.SentAt = null;
                    Leave(error);
                    return null;
                }
                failures = 0;
                trouble = null;
                calls.Remove(id);
                return call;
            }
        }
    }
}
