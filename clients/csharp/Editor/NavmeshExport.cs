using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;
using UnityEngine.SceneManagement;

namespace Wayfare.Editor
{
    /// <summary>Saves the open scenes' navmesh as an OBJ for Wayfare, in Unity's own coordinates.</summary>
    public static class NavmeshExport
    {
        [MenuItem("Tools/Wayfare/Export Navmesh")]
        static void AskAndExport()
        {
            NavMeshTriangulation mesh = NavMesh.CalculateTriangulation();
            if (mesh.indices.Length == 0)
            {
                EditorUtility.DisplayDialog("Wayfare", "The open scenes have no navmesh. Bake one first.", "OK");
                return;
            }
            string path = EditorUtility.SaveFilePanel("Export Navmesh", "", SceneManager.GetActiveScene().name, "obj");
            if (string.IsNullOrEmpty(path))
                return;
            Export(mesh, path);
            Debug.Log("Wayfare: wrote " + mesh.areas.Length + " triangles to " + path);
        }

        /// <summary>Writes the triangles, in a group for each area.</summary>
        public static void Export(NavMeshTriangulation mesh, string path)
        {
            using (var file = new StreamWriter(path) { NewLine = "\n" })
            {
                file.WriteLine("# A Unity navmesh. y is up, and x is not mirrored.");
                foreach (Vector3 vertex in mesh.vertices)
                    Write(file, "v {0:G9} {1:G9} {2:G9}", vertex.x, vertex.y, vertex.z);
                var triangles = Enumerable.Range(0, mesh.areas.Length);
                foreach (var area in triangles.GroupBy(t => mesh.areas[t]).OrderBy(each => each.Key))
                {
                    Write(file, "# Unity's cost of this area: {0:G9}", NavMesh.GetAreaCost(area.Key));
                    Write(file, "g area_{0}", area.Key);
                    foreach (int t in area)
                        Write(file, "f {0} {1} {2}", mesh.indices[3 * t] + 1, mesh.indices[3 * t + 1] + 1,
                              mesh.indices[3 * t + 2] + 1);
                }
            }
        }

        // The editor's own language might write decimals with commas.
        static void Write(TextWriter file, string format, params object[] values)
        {
            file.WriteLine(string.Format(CultureInfo.InvariantCulture, format, values));
        }
    }
}
