using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading;

// Calls the exporter and the sample as Unity would: by reflection.
static class UnityHost
{
    const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    static void Main(string[] arguments)
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = commas;
        if (arguments[0] == "export")
            typeof(Wayfare.Editor.NavmeshExport).GetMethods(Hidden)
                .Single(method => method.IsDefined(typeof(UnityEditor.MenuItem))).Invoke(null, null);
        else
            Walk(arguments[1]);
        Check.Finish();
    }

    // From the demo world's underpass to its lookout.
    static void Walk(string url)
    {
        var walker = new Walker { url = url, line = new UnityEngine.LineRenderer() };
        walker.transform.position = new UnityEngine.Vector3(20, 0, 12);
        Action<string> send = message => typeof(Walker).GetMethod(message, Hidden).Invoke(walker, null);
        send("Start");
        for (; walker.line.positionCount == 0; Thread.Sleep(5))
            send("Update");
        Check.Equal(walker.transform.position, walker.line.GetPosition(0));
        UnityEngine.Vector3 end = walker.line.GetPosition(walker.line.positionCount - 1);
        Check.Near(37, end.x, 0.5);
        while (walker.line.positionCount > 0)
            send("Update");
        Check.Equal(end, walker.transform.position);
        send("OnDestroy");
    }
}
