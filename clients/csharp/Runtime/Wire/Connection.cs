using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Wayfare.Wire
{
    static class Clock
    {
        /// <summary>Seconds that never run backwards.</summary>
        public static double Now => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;
    }

    /// <summary>One socket, with a thread for each direction, so that no caller waits for the network.</summary>
    sealed class Connection
    {
        const int MaxReplyBytes = 128 << 20, IdBytes = 4, LengthBytes = 8, BufferBytes = 16 << 10;
        static readonly byte[] OurGreeting = { 0, 0x53, 0x50, 0, 0, 0x30, 0, 0 };
        static readonly byte[] ServerGreeting = { 0, 0x53, 0x50, 0, 0, 0x31, 0, 0 };

        readonly Action<Connection> onChange;
        readonly Action<Connection, uint, Map> onReply;
        readonly Queue<Call> outbox = new Queue<Call>(); // its lock also guards `socket` and `closed`
        readonly Thread reader;
        volatile Thread writer;
        Socket socket;
        bool closed;
        volatile bool greeted;
        volatile Exception failure;
        double lastHeard;

        /// <summary>Starts to connect. `onChange` is told when the server has greeted, and on failure.</summary>
        public Connection(Address address, Action<Connection> onChange, Action<Connection, uint, Map> onReply)
        {
            Address = address;
            this.onChange = onChange;
            this.onReply = onReply;
            reader = Start("Wayfare reader", Read);
        }

        public Address Address { get; }
        public double Started { get; } = Clock.Now;
        public bool Greeted => greeted;
        public Exception Failure => failure;
        public double LastHeard => Volatile.Read(ref lastHeard);

        int HeadBytes => (Address.IsIpc ? 1 : 0) + LengthBytes + IdBytes;

        public void Send(Call call)
        {
            lock (outbox)
            {
                outbox.Enqueue(call);
                Monitor.Pulse(outbox);
            }
        }

        public void Close()
        {
            lock (outbox)
            {
                closed = true;
                outbox.Clear();
                Monitor.Pulse(outbox);
            }
            try
            {
                socket?.Shutdown(SocketShutdown.Both); // closing alone does not wake a reader on every runtime
            }
            catch (Exception error) when (error is SocketException || error is ObjectDisposedException)
            {
                // It never connected, or has broken already.
            }
            socket?.Close();
        }

        /// <summary>After Close, gives each thread this long to end.</summary>
        public void Join(int milliseconds)
        {
            reader.Join(milliseconds);
            writer?.Join(milliseconds);
        }

        Thread Start(string name, Action work)
        {
            var thread = new Thread(() => Guard(work)) { IsBackground = true, Name = name };
            thread.Start();
            return thread;
        }

        void Guard(Action work)
        {
            try
            {
                work();
            }
            catch (Exception error) // whatever it is, it must not end the game
            {
                failure = failure ?? error;
                onChange(this);
            }
        }

        Stream Open()
        {
            Exception last = new IOException("the host has no address");
            foreach (EndPoint end in Address.Resolve())
            {
                try
                {
                    Connect(end);
                    return Address.Secure(new NetworkStream(socket));
                }
                catch (SocketException error)
                {
                    last = error;
                    socket?.Close();
                }
            }
            throw last;
        }

        void Connect(EndPoint end)
        {
            lock (outbox)
            {
                if (closed)
                    throw new IOException("the connection was given up");
                socket = new Socket(end.AddressFamily, SocketType.Stream, ProtocolType.Unspecified);
            }
            socket.Connect(end);
            if (!Address.IsIpc)
                socket.NoDelay = true;
        }

        void Read()
        {
            Stream stream = Open(), input = new BufferedStream(stream, BufferBytes);
            stream.Write(OurGreeting, 0, OurGreeting.Length);
            if (!ReadExactly(input, ServerGreeting.Length).SequenceEqual(ServerGreeting))
                throw new IOException("it is not a Wayfare server");
            writer = Start("Wayfare writer", () => Write(new BufferedStream(stream, BufferBytes)));
            greeted = true;
            onChange(this);
            for (;;)
                ReadReply(input);
        }

        void ReadReply(Stream input)
        {
            byte[] head = ReadExactly(input, HeadBytes);
            ulong length = Unpacker.BigEndian(head, HeadBytes - IdBytes - LengthBytes, LengthBytes);
            if (length < IdBytes || length > MaxReplyBytes + IdBytes || (Address.IsIpc && head[0] != 1))
                throw new IOException($"a reply has a bad head, which claims {length} bytes");
            object reply = Unpacker.Unpack(ReadExactly(input, (int)length - IdBytes));
            onReply(this, (uint)Unpacker.BigEndian(head, HeadBytes - IdBytes, IdBytes),
                    Map.As<Map>(reply, "reply", "a map"));
        }

        /// <summary>The buffer grows as bytes come, so a false length costs nothing.</summary>
        byte[] ReadExactly(Stream input, int size)
        {
            var bytes = new byte[Math.Min(size, BufferBytes)];
            for (int filled = 0; filled < size;)
            {
                if (filled == bytes.Length)
                    Array.Resize(ref bytes, Math.Min(size, 4 * filled));
                int count = input.Read(bytes, filled, bytes.Length - filled);
                if (count == 0)
                    throw new IOException("the server closed the connection");
                filled += count;
                Volatile.Write(ref lastHeard, Clock.Now);
            }
            return bytes;
        }

        void Write(Stream output)
        {
            for (Call[] calls; (calls = TakeOutbox()) != null; output.Flush())
                foreach (Call call in calls.Where(each => !each.IsOver))
                {
                    output.Write(Head(call), 0, HeadBytes);
                    output.Write(call.Body, 0, call.Body.Length);
                }
        }

        /// <summary>Waits for something to send. Null once the connection is closed.</summary>
        Call[] TakeOutbox()
        {
            lock (outbox)
            {
                while (outbox.Count == 0 && !closed)
                    Monitor.Wait(outbox);
                Call[] calls = outbox.ToArray();
                outbox.Clear();
                return closed ? null : calls;
            }
        }

        byte[] Head(Call call)
        {
            var head = new byte[HeadBytes];
            head[0] = Address.IsIpc ? (byte)1 : (byte)0;
            ulong lengthAndId = (ulong)(call.Body.Length + IdBytes) << 32 | call.Id; // the length's upper half is 0
            for (int i = 0; i < 8; i++)
                head[head.Length - 1 - i] = unchecked((byte)(lengthAndId >> (8 * i)));
            return head;
        }
    }
}
