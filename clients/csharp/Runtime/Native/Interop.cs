// Plain values, going to the library and coming from it.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Wayfare.Native
{
    static class SizeOf<T> where T : struct
    {
        public static readonly int Bytes = Marshal.SizeOf<T>();
        public static readonly UIntPtr Value = (UIntPtr)Bytes;
    }

    static class Interop
    {
        public const double Unset = -1;

        [ThreadStatic] static byte[] error;

        // This thread's wf_error.
        public static byte[] Error => error ?? (error = new byte[1024]);

        public static WayfareException Failure(int status) => new WayfareException(
            Text(Library.wf_status_name(status)), Encoding.UTF8.GetString(Error, 0, Array.IndexOf(Error, (byte)0)));

        public static void Require(int status)
        {
            if (status != 0)
                throw Failure(status);
        }

        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        public static c_pair Pair(double first, double second) => new c_pair { first = first, second = second };

        public static wf_point ToC(Point at) => new wf_point { x = at.X, y = at.Y, z = at.Z };

        public static Point ToPoint(wf_point at) => new Point(at.x, at.y, at.z);

        public static Point ToPoint(c_pair at) => new Point(at.first, at.second);

        public static Position ToPosition(wf_position position) =>
            new Position(Text(position.name), ToPoint(position.at), (int)position.axes);

        public static string Text(IntPtr text)
        {
            int length = 0;
            while (text != IntPtr.Zero && Marshal.ReadByte(text, length) != 0)
                length++;
            if (length == 0)
                return "";
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static double[] Doubles(IntPtr items, int count)
        {
            var values = new double[count];
            Marshal.Copy(items, values, 0, count);
            return values;
        }
    }
}
