# shellcheck shell=sh
# What the manual's examples suppose the reader to have. A block marked `given: NAME` has that function run first.

copy_of_demo() {
    cp -R data/demo/. "$1"
}

open_map() {
    printf 'type octile\nheight %s\nwidth %s\nmap\n' "$1" "$1"
    awk -v side="$1" 'BEGIN { while (length(row) < side) row = row "."; for (y = 0; y < side; y++) print row }'
}

mistyped_links() {
    copy_of_demo my-world
    sed -i '4s/,town,/,twon,/; 5s/,yes,8,/,yes,soon,/' my-world/links.csv
    sed -i '/^gorge/d' my-world/zones.csv my-world/links.csv
    sed -i '/,gorge,/d' my-world/places.csv
}

patched_demo() {
    copy_of_demo patched
    sed -i '/^crypt-door/d; /^town-waystone/s/>= 20/>= 25/' patched/links.csv
    sed -i '21s/^\(.\{7\}\).../\1@@@/' patched/crypt2.map
}

next_world() {
    wayfare build data/demo -o next.world
}

maps_with_a_pit() {
    mkdir maps
    open_map 9 | tee maps/town.map >maps/pit.map
    printf '%s\n' name,zone,x,y well,town,1,1 inn,town,2,1 bones,pit,3,3 >maps/places.csv
    printf '%s\n' name,from_zone,from_x,from_y,to_zone,to_x,to_y chute,town,5,5,pit,0,0 >maps/links.csv
}

tiled_maps() {
    mkdir -p game/maps
    head='<map orientation="orthogonal" width="40" height="40" tilewidth="16" tileheight="16">'
    echo "$head</map>" >game/maps/cave.tmx
    echo "$head<objectgroup><object type='warp' x='32' y='32' width='16' height='16'><properties>
        <property name='dest_map' value='cave'/><property name='dest_x' value='1'/><property name='dest_y' value='1'/>
        </properties></object></objectgroup></map>" >game/maps/town.tmx
}

town_picture() {
    mkdir -p source/maps
    python3 -c 'import sys; from test_travel_sources import png
sys.stdout.buffer.write(png(*[[(255, 255, 255)] * 48] * 32))' >source/maps/town.png
}

maps_of_source() {
    mkdir hubs
    cp -R source/maps source/zones.csv hubs
}

level_geometry() {
    mkdir source
    cp data/demo/gorge.obj source/keep.obj
}

# A floor of 8 by 8 as an exporter leaves it: each triangle with vertices of its own.
loose_export() {
    printf 'v 0 0 0\nv 0 0 8\nv 8 0 8\nv 0 0 0\nv 8 0 8\nv 8 0 0\nf 1 2 3\nf 4 5 6\n'
}

navmeshes() {
    mkdir source
    loose_export | tee source/harbour.obj >source/ruins_level.obj
    python3 -c 'import sys; from test_navmesh_sources import detour_set
sys.stdout.buffer.write(detour_set([]))' >source/all_tiles_navmesh.bin
}

world_db() {
    cp demo.world world.db
    wayfare edit world.db --block cart=town:40,42,2
}
