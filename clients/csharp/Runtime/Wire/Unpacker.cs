using System;
using System.Collections.Generic;
using System.Text;

namespace Wayfare.Wire
{
    /// <summary>Reads msgpack. Memory is taken for what is there, never for what a header claims.</summary>
    sealed class Unpacker
    {
        const int MaxDepth = 64;
        readonly byte[] bytes;
        int next;

        Unpacker(byte[] bytes)
        {
            this.bytes = bytes;
        }

        /// <summary>Throws FormatException unless the bytes are exactly one value.</summary>
        public static object Unpack(byte[] bytes)
        {
            var unpacker = new Unpacker(bytes);
            object value = unpacker.Read(0);
            if (unpacker.next != bytes.Length)
                throw new FormatException("bytes follow the msgpack value");
            return value;
        }

        public static ulong BigEndian(byte[] bytes, int start, int size)
        {
            ulong bits = 0;
            for (int i = 0; i < size; i++)
                bits = bits << 8 | bytes[start + i];
            return bits;
        }

        object Read(int depth)
        {
            if (depth > MaxDepth)
                throw new FormatException("the msgpack is nested too deeply");
            int tag = bytes[Skip(1)];
            if (tag < 0x80 || tag >= 0xe0)
                return (long)unchecked((sbyte)tag);
            if (tag < 0x90)
                return ReadMap((ulong)tag & 15, depth);
            if (tag < 0xa0)
                return ReadList((ulong)tag & 15, depth);
            return tag < 0xc0 ? ReadText((ulong)tag & 31) : ReadTagged(tag, depth);
        }

        object ReadTagged(int tag, int depth)
        {
            switch (tag)
            {
                case 0xc0: return null;
                case 0xc2: return false;
                case 0xc3: return true;
                case 0xc4: case 0xc5: case 0xc6: return ReadBytes(Bits(1 << (tag - 0xc4)));
                case 0xca: return (double)BitConverter.ToSingle(BitConverter.GetBytes((uint)Bits(4)), 0);
                case 0xcb: return BitConverter.Int64BitsToDouble(unchecked((long)Bits(8)));
                case 0xcc: case 0xcd: case 0xce: case 0xcf: return ReadUnsigned(1 << (tag - 0xcc));
                case 0xd0: case 0xd1: case 0xd2: case 0xd3: return ReadSigned(1 << (tag - 0xd0));
                case 0xd9: case 0xda: case 0xdb: return ReadText(Bits(1 << (tag - 0xd9)));
                case 0xdc: case 0xdd: return ReadList(Bits(2 << (tag - 0xdc)), depth);
                case 0xde: case 0xdf: return ReadMap(Bits(2 << (tag - 0xde)), depth);
                default: throw new FormatException("the msgpack has a type that the protocol does not use");
            }
        }

        object ReadUnsigned(int size)
        {
            ulong number = Bits(size);
            return number <= long.MaxValue ? (object)(long)number : number;
        }

        long ReadSigned(int size) => unchecked((long)Bits(size)) << (64 - 8 * size) >> (64 - 8 * size);

        string ReadText(ulong size) => Encoding.UTF8.GetString(bytes, Skip(size), (int)size);

        byte[] ReadBytes(ulong size)
        {
            int start = Skip(size);
            var copy = new byte[size];
            Array.Copy(bytes, start, copy, 0, copy.Length);
            return copy;
        }

        List<object> ReadList(ulong count, int depth)
        {
            var list = new List<object>((int)Math.Min(count, 1024));
            for (ulong i = 0; i < count; i++)
                list.Add(Read(depth + 1));
            return list;
        }

        Map ReadMap(ulong count, int depth)
        {
            var map = new Map();
            for (ulong i = 0; i < count; i++)
                map[Map.As<string>(Read(depth + 1), "key", "text")] = Read(depth + 1);
            return map;
        }

        ulong Bits(int size) => BigEndian(bytes, Skip((ulong)size), size);

        /// <summary>Returns where the skipped bytes start.</summary>
        int Skip(ulong size)
        {
            if (size > (ulong)(bytes.Length - next))
                throw new FormatException("the msgpack ends too early");
            next += (int)size;
            return next - (int)size;
        }
    }
}
