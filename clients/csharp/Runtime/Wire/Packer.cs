using System;
using System.Collections;
using System.Globalization;
using System.IO;
using System.Text;

namespace Wayfare.Wire
{
    /// <summary>Writes msgpack. It uses no reflection, which ahead-of-time compilers would break.</summary>
    sealed class Packer
    {
        const int MaxBytes = 16 << 20, MaxDepth = 64;
        static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);
        readonly MemoryStream output = new MemoryStream();

        public static byte[] Pack(object value)
        {
            var packer = new Packer();
            packer.Write(value, 0);
            return packer.output.ToArray();
        }

        void Write(object value, int depth)
        {
            if (depth > MaxDepth)
                throw new WayfareException(ErrorCode.TooLarge, "the request is nested too deeply, or holds itself");
            if (value == null)
                output.WriteByte(0xc0);
            else if (value is string)
                WriteText((string)value);
            else if (value is bool)
                output.WriteByte((bool)value ? (byte)0xc3 : (byte)0xc2);
            else if (value is double || value is float || value is decimal)
                WriteFloat(Convert.ToDouble(value, CultureInfo.InvariantCulture));
            else if (value is ulong)
                WriteTagged(0xcf, unchecked((long)(ulong)value), 8);
            else if (value is int || value is long || value is uint || value is short || value is ushort ||
                     value is byte || value is sbyte)
                WriteInteger(Convert.ToInt64(value, CultureInfo.InvariantCulture));
            else if (value is IDictionary)
                WriteMap((IDictionary)value, depth);
            else if (value is IEnumerable)
                WriteList((IEnumerable)value, depth);
            else
                Write(Forms.Of(value), depth);
            RequireRoom(0);
        }

        void WriteFloat(double number) => WriteTagged(0xcb, BitConverter.DoubleToInt64Bits(number), 8);

        void WriteInteger(long number)
        {
            if (number >= -32 && number < 128)
                output.WriteByte(unchecked((byte)number));
            else if (number >= int.MinValue && number <= int.MaxValue)
                WriteTagged(0xd2, number, 4);
            else
                WriteTagged(0xd3, number, 8);
        }

        void WriteText(string text)
        {
            RequireRoom(text.Length);
            byte[] bytes = StrictUtf8.GetBytes(text);
            WriteCount(bytes.Length, 0xa0, 32, 0xdb);
            output.Write(bytes, 0, bytes.Length);
        }

        void WriteMap(IDictionary map, int depth)
        {
            WriteCount(map.Count, 0x80, 16, 0xdf);
            foreach (DictionaryEntry entry in map)
            {
                if (!(entry.Key is string))
                    throw new ArgumentException("a request's keys must be strings, not " + entry.Key.GetType().Name);
                WriteText((string)entry.Key);
                Write(entry.Value, depth + 1);
            }
        }

        void WriteList(IEnumerable sequence, int depth)
        {
            var items = new ArrayList();
            foreach (object item in sequence)
                RequireRoom(items.Add(item));
            WriteCount(items.Count, 0x90, 16, 0xdd);
            foreach (object item in items)
                Write(item, depth + 1);
        }

        void WriteCount(int count, int shortTag, int shortLimit, byte longTag)
        {
            if (count < shortLimit)
                output.WriteByte((byte)(shortTag | count));
            else
                WriteTagged(longTag, count, 4);
        }

        void WriteTagged(byte tag, long bits, int size)
        {
            output.WriteByte(tag);
            for (int shift = 8 * (size - 1); shift >= 0; shift -= 8)
                output.WriteByte(unchecked((byte)(bits >> shift)));
        }

        void RequireRoom(int more)
        {
            if (output.Length + more > MaxBytes)
                throw new WayfareException(ErrorCode.TooLarge, "the request is over the limit of 16 MiB");
        }
    }
}
