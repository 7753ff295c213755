using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Wayfare;

// The cases in which servers die, freeze or talk nonsense.
static partial class ClientTests
{
    // Has test_csharp.py do something to a server, and waits until it is done.
    static void Have(string deed)
    {
        Console.WriteLine(deed);
        Check.Equal("done", Console.ReadLine());
    }

    static void Await(Task task) => task.GetAwaiter().GetResult();

    public static void Restart()
    {
        using (Client client = Connect())
        {
            client.Info();
            Have("freeze");
            Task<Route> route = client.RouteAsync("well", "market");
            Task<long> edit = client.EditAsync(new[] { Change.CloseLink("ferry") });
            Task<Map> reload = client.CallAsync("reload");
            Have("kill");
            Check.Throws<WayfareConnectionException>(() => Await(reload), "may or may not");
            Have("start");
            Check.That(route.Result.Cost == 6 && edit.Result == 1);
        }
    }

    public static void FailOver()
    {
        using (Client client = Connect())
        {
            client.Info();
            Have("fault");
            Check.Near(6, client.Route("well", "market").Cost);
        }
    }

    public static void Frozen()
    {
        using (Client client = Connect(2.5))
        {
            client.Info();
            Have("freeze");
            var source = new CancellationTokenSource();
            Task cancelled = client.InfoAsync(source.Token);
            source.Cancel();
            Check.That(cancelled.IsCanceled && client.InfoAsync(source.Token).IsCanceled);
            Check.Throws<WayfareTimeoutException>(() => client.Route("well", "lighthouse"), "within 2.5 s");
            Have("thaw");
            Check.Near(6, client.Route("well", "market").Cost);
            Have("freeze");
            Task abandoned = client.InfoAsync();
            client.Dispose();
            Check.Throws<ObjectDisposedException>(() => Await(abandoned));
            Check.Throws<ObjectDisposedException>(() => client.Info());
        }
    }

    public static void Unreachable()
    {
        using (Client client = Connect(0.5))
        {
            Check.Throws<WayfareConnectionException>(() => client.Info(), urls[0]);
            Check.Equal("mine", Fails(ErrorCode.NoConnection, () => client.Edit(new Change[0], "mine"), urls[0]).EditId);
        }
    }

    public static void Answered()
    {
        using (Client client = Connect())
            Check.Equal(8, client.Info().Zones);
    }

    public static void SlowServerIsKept()
    {
        using (Client client = Connect())
            Check.That(client.Call("think").GetBool("slow"));
    }

    public static void OddReplies()
    {
        using (Client client = Connect())
        {
            Fails("from_the_future", () => client.Call("anything"));
            Fails(ErrorCode.Busy, () => client.Call("anything"));
            Fails(ErrorCode.BadReply, () => client.Route("a", "b"), "\"revision\" is missing");
            Check.Equal("mine", client.Call("anything").GetString("whose"));
        }
    }

    public static void EditsOnce()
    {
        using (Client client = Connect())
            client.Batch(new[] { new Map { { "op", "edit" }, { "changes", new[] { Change.CloseLink("ferry") } } } });
    }

    public static void EditsInDoubt()
    {
        using (Client client = Connect())
            foreach (string code in new[] { ErrorCode.Busy, ErrorCode.IoError, ErrorCode.Deadline })
                foreach (string expected in new[] { code, ErrorCode.InDoubt })
                    Console.WriteLine(Fails(expected, () => client.Edit(new Change[0])).EditId);
    }

    // Sends back what the mock gave, for it to compare.
    public static void Echo()
    {
        using (Client client = Connect())
            client.Call("echo", new Map { { "values", client.Call("give").GetList("values") } });
    }

    public static void DamagedMsgpack()
    {
        byte[] whole = Wayfare.Wire.Packer.Pack(new Map {
            { "a", new object[] { 1, -70000, 2.5, null, new string('é', 40), new Map { { "b", new int[20] } } } } });
        for (int size = 0; size < whole.Length; size++)
            Check.Throws<FormatException>(() => Wayfare.Wire.Unpacker.Unpack(whole.Take(size).ToArray()));
        var random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 2000; round++)
        {
            var damaged = (byte[])whole.Clone();
            damaged[random.Next(damaged.Length)] = (byte)random.Next(256);
            try
            {
                Wayfare.Wire.Unpacker.Unpack(damaged);
            }
            catch (FormatException)
            {
                refused++;
            }
        }
        Check.That(refused > 100 && refused < 1900);
    }
}
