using System;
using System.Collections;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Wayfare.Wire
{
    /// <summary>A request, from when it is packed until it has its answer.</summary>
    abstract class Call
    {
        readonly string editId;
        bool hasEdit;

        protected Call(Map request, string token)
        {
            Map prepared = Prepare(request, true);
            editId = prepared.Find("id") as string;
            if (token != null && !prepared.Has("token"))
                prepared["token"] = token;
            Body = Packer.Pack(prepared);
        }

        public byte[] Body { get; }

        /// <summary>Whether it does no harm for a server to get it twice.</summary>
        public bool Repeatable { get; private set; } = true;

        // The dispatcher's, under its lock. Times are those of Clock.
        public long Serial { get; set; }
        public double Deadline { get; set; }
        public double? SentAt { get; set; }
        public int Refusals { get; set; }
        public bool WentUnanswered { get; set; }

        public uint Id => 0x80000000 | (uint)(Serial & 0x7fffffff);

        public abstract bool IsOver { get; }

        public abstract void Succeed(Map reply);

        public abstract void Fail(Exception error);

        /// <summary>The error as the caller must see it, to know whether and how to send an edit again.</summary>
        protected Exception Explain(Exception error)
        {
            var failure = error as WayfareException;
            if (failure == null || !hasEdit)
                return error;
            // These say that one try changed nothing, but not what became of an earlier one.
            if (WentUnanswered && (failure.Code == ErrorCode.Busy || failure.Code == ErrorCode.IoError ||
                                   failure.Code == ErrorCode.Deadline))
                failure = new WayfareException(ErrorCode.InDoubt,
                    $"the edit may have been made by an earlier try; the last got: {failure.Message}", failure);
            failure.EditId = editId;
            return failure;
        }

        /// <summary>A copy in which every edit has an id, so that it is made once however often it is sent.</summary>
        Map Prepare(IDictionary request, bool outermost)
        {
            var copy = new Map();
            foreach (DictionaryEntry entry in request)
                copy[entry.Key as string ?? ""] = entry.Value;
            var op = copy.Find("op") as string;
            hasEdit |= op == "edit";
            if (op == "edit" && !copy.Has("id"))
                copy["id"] = Guid.NewGuid().ToString("N");
            if (op == "reload" || op == "backup")
                Repeatable = false;
            var inner = copy.Find("requests") as IEnumerable;
            if (op == "batch" && outermost && inner != null)
                copy["requests"] = inner.Cast<object>()
                    .Select(each => each is IDictionary ? Prepare((IDictionary)each, false) : each).ToList();
            return copy;
        }
    }

    sealed class Call<T> : Call
    {
        // The caller's code must never run on a connection's thread, where a blocking call would wait for itself.
        readonly TaskCompletionSource<T> answer =
            new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
        readonly Func<Map, T> read;
        readonly CancellationTokenRegistration cancellation;

        public Call(Map request, string token, Func<Map, T> read, CancellationToken cancel) : base(request, token)
        {
            this.read = read;
            cancellation = cancel.Register(() => answer.TrySetCanceled(cancel));
        }

        public Task<T> Task => answer.Task;

        public override bool IsOver => answer.Task.IsCompleted;

        public override void Succeed(Map reply)
        {
            answer.TrySetResult(read(reply));
            cancellation.Dispose();
        }

        public override void Fail(Exception error)
        {
            answer.TrySetException(Explain(error));
            cancellation.Dispose();
        }
    }
}
